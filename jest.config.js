'use strict';

// Tests load the package by its own name, so they run the compiled dist/ that users get.
module.exports = {
  roots: ['<rootDir>/test'],
  testMatch: ['<rootDir>/test/**/*.test.js'],
  testEnvironment: 'node',
  transform: {},
  // A device compiles each kernel at first use, which can outlast the default five seconds.
  testTimeout: 60_000,
};
