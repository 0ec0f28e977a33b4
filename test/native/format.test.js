'use strict';

// The usual toolchain has neither {fmt} nor, being of GCC 12, std::format. Both are fetched once.

const { fromConda } = require('../platforms/fetch');
const { testCasesOf } = require('./cases');

const SOURCE = 'test/native/host/format.cpp';
const libraries = fromConda('fmt=12', 'libstdcxx-devel_linux-64=14', 'libgcc-devel_linux-64=14');

describe('std::format', () => {
  testCasesOf('icpx', SOURCE, [
    '-DFORMAT=std::format',
    `--gcc-toolchain=${libraries}`,
    '-static-libstdc++',
    '-O0',
  ]);
});

describe('fmt::format', () => {
  testCasesOf('gcc', SOURCE, [
    '-DFORMAT=fmt::format',
    '-DFMT_HEADER_ONLY',
    `-isystem${libraries}/include`,
  ]);
});
