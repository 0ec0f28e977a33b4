'use strict';

const { FULL } = require('../tier');
const { COMPILE_TIMEOUT, invoke } = require('./compile');

// A template warns only once it is used, and the driver uses every operation on every type. Its
// own lines are not held to these options.
const PROGRAMS = [
  ['icpx', 'driver/driver'],
  ['gcc', 'driver/driver'],
  ['gcc', 'host/text'],
  ['gcc', 'host/float_text'],
  ['icpx', 'host/text'],
  ['icpx', 'host/float_text'],
  ['sycl', 'device/errors'],
];

test.each(FULL ? PROGRAMS : PROGRAMS.slice(0, 1))(
  'the headers give %s no conversion warning in %s',
  (compiler, name) => {
    const flags = ['-Wconversion', '-Wsign-conversion', '-Wno-error', '-fsyntax-only'];
    const { status, stderr } = invoke(compiler, [`test/native/${name}.cpp`, ...flags]);
    expect(stderr.match(/^.*native\/include\/.*: (warning|error): .*$/gm) ?? []).toEqual([]);
    expect(status).toBe(0);
  },
  COMPILE_TIMEOUT,
);
