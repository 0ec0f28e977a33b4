'use strict';

// Stands in for a conda client: logs the call and lays out a few files where packages would go.
// FAKE_MANAGER=fail makes it stop half-way, and `hold` makes it wait there for a file named release.

const fs = require('node:fs');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');

const [manager, ...args] = process.argv.slice(2);
const prefix = args[args.indexOf('--prefix') + 1];
const home = process.env.HOME;

function write(file, text = '') {
  fs.mkdirSync(path.dirname(path.join(prefix, file)), { recursive: true });
  fs.writeFileSync(path.join(prefix, file), text, { mode: 0o755 });
}

async function main() {
  console.log(`${manager} is working`);
  write('unfinished');
  const call = { manager, args, pid: process.pid };
  fs.appendFileSync(path.join(home, 'calls'), `${JSON.stringify(call)}\n`);

  if (process.env.FAKE_MANAGER === 'fail') {
    write('debris');
    process.exit(7);
  }
  while (process.env.FAKE_MANAGER === 'hold' && !fs.existsSync(path.join(home, 'release'))) {
    if (!fs.existsSync(home)) return;
    await sleep(10);
  }

  write('lib/libtbb.so.12', args.find((arg) => arg.startsWith('tbb=')) ?? 'newest');
  write('lib/libsycl.so.8');
  if (args.some((arg) => arg.startsWith('dpcpp_impl'))) {
    for (const file of ['bin/icpx', 'bin/cmake', 'bin/compiler/clang-format']) write(file);
    write('nvvm/libdevice/libdevice.10.bc');
  }
  fs.rmSync(path.join(prefix, 'unfinished'));
}

main();
