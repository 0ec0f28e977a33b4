'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { COMPILE_TIMEOUT, attempt, build, root } = require('./compile');

/** Makes a Jest test of each TEST_CASE in a C++ source (see expect.hpp). */
function testCasesOf(compiler, source, flags) {
  const text = fs.readFileSync(path.join(root, source), 'utf8');
  const names = [...text.matchAll(/^TEST_CASE\((\w+)\)/gm)].map(([, name]) => name);
  let program;
  beforeAll(() => {
    program = build(compiler, source, flags);
  }, COMPILE_TIMEOUT);

  test.each(names.map((name) => [name.replaceAll('_', ' '), name]))('%s', (_title, name) => {
    const { status, stdout, stderr } = attempt(program, [name]);
    expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: '', stderr: '' });
  });
}

module.exports = { testCasesOf };
