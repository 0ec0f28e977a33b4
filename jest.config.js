'use strict';

const { FULL } = require('./test/tier');

// Tests load the package by its own name, so they run the compiled dist/ that users get.
module.exports = {
  roots: ['<rootDir>/test'],
  testMatch: ['<rootDir>/test/**/*.test.js'],
  // That test installs a server, which takes too long for the short suite.
  testPathIgnorePatterns: FULL ? [] : ['<rootDir>/test/postgres/'],
  testEnvironment: 'node',
  testSequencer: '<rootDir>/test/sequencer.js',
  transform: {},
  // Jest's sandbox looks up every global through a proxy, which slows the models' loops. These
  // names are handed to each module as plain variables instead. A module that declares one of them
  // at its top level cannot be loaded, which is why `String`, declared by Polars, is left out.
  sandboxInjectedGlobals: [
    'Array',
    'ArrayBuffer',
    'BigInt',
    'Infinity',
    'Math',
    'Number',
    'Object',
    'Symbol',
  ],
  // A device compiles each kernel at first use, which can outlast the default five seconds.
  testTimeout: 60_000,
  // The addon keeps each test file that loaded it in memory, and the SYCL runtime keeps every kernel
  // that it compiled. A worker needs more than Jest's default of half a second to free it all.
  workerGracefulExitTimeout: 10_000,
};
