'use strict';

const { FULL } = require('../tier');
const { COMPILE_TIMEOUT, invoke } = require('./compile');
const { driverTypes } = require('./conformance');

// A template warns only once it is used, and the driver uses every operation on its types. The
// driver's own lines are not held to these options.
const PROGRAMS = [
  ['icpx', 'driver/driver'],
  ['gcc', 'driver/driver'],
  ['gcc', 'host/text'],
  ['gcc', 'host/float_text'],
  ['icpx', 'host/text'],
  ['icpx', 'host/float_text'],
  ['sycl', 'device/errors'],
];
const { flag: types } = driverTypes('u8', 'i128', 'f32');

test.each(FULL ? PROGRAMS : PROGRAMS.slice(0, 1))(
  'the headers give %s no conversion warning in %s',
  (compiler, name) => {
    const flags = ['-Wconversion', '-Wsign-conversion', '-Wno-error', '-fsyntax-only'];
    const { status, stderr } = invoke(compiler, [`test/native/${name}.cpp`, types, ...flags]);
    expect(stderr.match(/^.*native\/include\/.*: (warning|error): .*$/gm) ?? []).toEqual([]);
    expect(status).toBe(0);
  },
  COMPILE_TIMEOUT,
);
