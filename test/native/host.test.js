'use strict';

const { FULL } = require('../tier');
const { testCasesOf } = require('./cases');

const WARNINGS = ['-Wconversion', '-Wsign-conversion'];

// The sanitizers are slow to compile, so the usual suite has them only where there are buffers.
describe.each([
  ['types', FULL ? 'sanitized' : 'gcc', []],
  ['text', 'sanitized', []],
  ['float_text', 'sanitized', []],
  ['fused', 'gcc', ['-O1']],
  ...['porting', 'nothrow', 'wide'].flatMap((name) => [
    [name, 'icpx', [...WARNINGS, '-O0']],
    ...(FULL ? [[name, 'sanitized', WARNINGS]] : []),
  ]),
])('%s (%s)', (name, compiler, flags) => {
  testCasesOf(compiler, `test/native/host/${name}.cpp`, flags);
});
