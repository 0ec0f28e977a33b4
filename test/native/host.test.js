'use strict';

const { testCasesOf } = require('./cases');

describe.each(['types', 'text', 'float_text'])('%s under g++ and the sanitizers', (name) => {
  testCasesOf('sanitized', `test/native/host/${name}.cpp`);
});

describe.each(['porting', 'nothrow', 'wide'])('%s', (name) => {
  const source = `test/native/host/${name}.cpp`;
  const warnings = ['-Wconversion', '-Wsign-conversion'];
  describe('under g++ and the sanitizers', () => testCasesOf('sanitized', source, warnings));
  describe('under icpx', () => testCasesOf('icpx', source, [...warnings, '-O0']));
});
