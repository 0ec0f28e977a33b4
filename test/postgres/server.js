'use strict';

// A PostgreSQL server from conda-forge, in a temporary folder. It listens only on a socket in there.

const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { installFromConda } = require('../platforms/fetch');

/** PostgreSQL refuses to run as root, so root runs it as `nobody`, who cannot see into root's home. */
const OWNER = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : undefined;

function whenReady(server) {
  return new Promise((resolve, reject) => {
    let log = '';
    server.stderr.on('data', (text) => {
      log += text;
      if (log.includes('ready to accept connections')) resolve();
    });
    server.on('error', reject);
    server.on('exit', () => reject(new Error(`PostgreSQL did not start:\n${log}`)));
  });
}

/** Gives the settings for `pg.Client`, and a function that stops the server and removes its files. */
async function startPostgres() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'safe-sycl-pg-'));
  const remove = () => fs.rmSync(folder, { recursive: true, force: true });
  try {
    const [programs, data] = [path.join(folder, 'programs'), path.join(folder, 'data')];
    installFromConda(programs, ['postgresql=18']);
    if (OWNER) fs.chownSync(folder, OWNER.uid, OWNER.gid);
    const options = { ...OWNER, cwd: folder, env: { LC_ALL: 'C' } };
    execFileSync(
      path.join(programs, 'bin/initdb'),
      ['--username=tester', '--auth=trust', '--encoding=UTF8', '--no-sync', data],
      options,
    );
    const server = spawn(
      path.join(programs, 'bin/postgres'),
      ['-D', data, '-k', folder, '-c', 'listen_addresses=', '-c', 'fsync=off'],
      { ...options, stdio: ['ignore', 'ignore', 'pipe'] },
    );
    await whenReady(server);
    return {
      settings: { host: folder, port: 5432, user: 'tester', database: 'postgres', ssl: false },
      async stop() {
        // This signal is the fast shutdown, which does not wait for clients to leave.
        if (server.kill('SIGINT')) await once(server, 'exit');
        remove();
      },
    };
  } catch (error) {
    remove();
    throw error;
  }
}

module.exports = { startPostgres };
