'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { COMPILE_TIMEOUT, invoke, root, spawn } = require('./compile');

describe('misuse', () => {
  const source = 'test/native/misuse/misuse.cpp';
  const refusals = fs
    .readFileSync(path.join(root, source), 'utf8')
    .split('\n')
    .flatMap((text, index) => {
      const [, code, reason] = /^\s*(.+;)\s+\/\/ (.+)$/.exec(text) ?? [];
      return code ? [{ code, reason, place: `${source}:${index + 1}:` }] : [];
    });

  // One compilation judges every line. Each error is kept with the notes that follow it.
  let errors;
  beforeAll(() => {
    const flags = ['-fsyntax-only', '-ferror-limit=0', '-fno-caret-diagnostics', '-Wno-unused'];
    errors = invoke('icpx', [source, ...flags])
      .stderr.split(/^(?=.*: error: )/m)
      .filter((text) => text.includes(': error: '));
  }, COMPILE_TIMEOUT);

  test.each(refusals)('$code does not compile', ({ reason, place }) => {
    expect(errors.filter((error) => error.includes(place)).join('')).toContain(reason);
  });

  test('nothing else is refused', () => {
    expect(errors.filter((error) => !refusals.some(({ place }) => error.includes(place)))).toEqual(
      [],
    );
  });
});

describe('under -ffast-math', () => {
  const compile = (body) =>
    spawn('g++', ['-std=c++20', '-Inative/include', '-ffast-math', '-fsyntax-only', '-xc++', '-'], {
      input: `#include <safe_numbers.hpp>\nusing namespace safe_numbers;\n${body}`,
    });

  test('floats refuse to compile, and name the flag', () => {
    expect(compile('f32 twice(f32 x) { return x + x; }').stderr).toContain('-fno-finite-math-only');
  });

  test('integers compile', () => {
    expect(compile('u8 twice(int x) { return u8{x} + u8{x}; }').stderr).toBe('');
  });
});
