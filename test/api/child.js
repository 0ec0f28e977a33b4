'use strict';

const { spawnSync } = require('node:child_process');
const path = require('node:path');

const ROOT = path.resolve(__dirname, '../..');

/** Runs Node at the package's root, where `require('safe-sycl')` resolves. */
function node(args, env) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: ROOT,
    encoding: 'utf8',
    env: { ...process.env, ...env },
  });
  return { status, stdout, stderr };
}

/** What a function returns in a fresh process. It is given the package, and can close over nothing. */
function inChild(body, env) {
  const script = `Promise.resolve((${body})(require('safe-sycl')))
    .then((result) => console.log(JSON.stringify(result)))`;
  const { status, stdout, stderr } = node(['-e', script], env);
  if (status !== 0) throw new Error(`The child failed:\n${stderr}`);
  return JSON.parse(stdout);
}

module.exports = { ROOT, node, inChild };
