'use strict';

const { spawnSync } = require('node:child_process');
const { COMPILE_TIMEOUT, build, outputOf, spawn } = require('./compile');

const hasGdb = spawnSync('gdb', ['-nx', '-batch', '-ex', 'python pass']).status === 0;

const shown = {
  letter: '65',
  negative: '-65',
  largest: `${2n ** 128n - 1n}`,
  lowest: `${-(2n ** 127n)}`,
  bare: '-5',
  real: '1.5',
  level: '65 in [-10, 100]',
  share: '0.25 in [0, 1]',
  row: '{1, 2}',
  first: '1',
  distance: expect.stringContaining('> = 7,'),
};

// The values are constants in the program's file, so gdb needs no right to trace a process.
(hasGdb ? test : test.skip).each(['gcc', 'icpx'])(
  'gdb prints safe numbers built by %s as numbers',
  (compiler) => {
    const program = build(compiler, 'test/native/host/debugged.cpp', ['-g', '-O0']);
    const names = Object.keys(shown);
    const commands = [
      'source native/gdb/safe_numbers_printers.py',
      ...names.map((name) => `print ${name}`),
    ];
    const output = outputOf(
      spawn('gdb', ['-nx', '-batch', ...commands.flatMap((command) => ['-ex', command]), program]),
    );
    const values = [...output.matchAll(/^\$\d+ = (.*)$/gm)].map(([, value]) => value);
    expect(Object.fromEntries(names.map((name, i) => [name, values[i]]))).toEqual(shown);
  },
  COMPILE_TIMEOUT,
);
