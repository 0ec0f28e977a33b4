'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { outputOf, root, run, spawn, toolchain } = require('./compile');

const library = path.join(root, 'native');
const cmake = (...args) => outputOf(spawn(toolchain.tool('cmake'), args));

let scratch;
beforeEach(() => {
  scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'safe-numbers-'));
});
afterEach(() => fs.rmSync(scratch, { recursive: true, force: true }));

function consumerOutput(option) {
  const out = path.join(scratch, 'consumer');
  cmake('-S', path.join(__dirname, 'consumer'), '-B', out, '-DCMAKE_CXX_COMPILER=g++', option);
  cmake('--build', out);
  return run(path.join(out, 'consumer'));
}

test('a project can add the library as a subdirectory', () => {
  expect(consumerOutput(`-DLIBRARY_SOURCE=${library}`)).toBe('255');
});

test('a project can find the installed library', () => {
  const [out, prefix] = [path.join(scratch, 'library'), path.join(scratch, 'prefix')];
  cmake('-S', library, '-B', out);
  cmake('--install', out, '--prefix', prefix);
  expect(fs.readdirSync(path.join(prefix, 'share/safe_numbers'))).toEqual([
    'safe_numbers_printers.py',
  ]);
  expect(consumerOutput(`-DCMAKE_PREFIX_PATH=${prefix}`)).toBe('255');
});
