'use strict';

const { testCasesOf } = require('./cases');
const { invoke } = require('./compile');

describe.each(['types', 'text', 'float_text'])('%s under g++ and the sanitizers', (name) => {
  testCasesOf('sanitized', `test/native/host/${name}.cpp`);
});

describe.each(['porting', 'nothrow', 'wide'])('%s', (name) => {
  const source = `test/native/host/${name}.cpp`;
  const warnings = ['-Wconversion', '-Wsign-conversion'];
  describe('under g++ and the sanitizers', () => testCasesOf('sanitized', source, warnings));
  describe('under icpx', () => testCasesOf('icpx', source, [...warnings, '-O0']));
});

for (const [format, header, flags] of [
  ['std::format', 'format', []],
  ['fmt::format', 'fmt/format.h', ['-DFMT_HEADER_ONLY']],
]) {
  const installed = invoke('gcc', ['-E', '-xc++', '-include', header, '/dev/null']).status === 0;
  (installed ? describe : describe.skip)(`${format}, where g++ has it`, () => {
    testCasesOf('gcc', 'test/native/host/format.cpp', [`-DFORMAT=${format}`, ...flags]);
  });
}
