'use strict';

// The lint rule for native/, which would pass just as quietly if it saw nothing.

const { includeFaults } = require('../../scripts/lint/includes');
const { Sandbox } = require('./sandbox');

let box;
beforeEach(() => {
  box = new Sandbox();
  box.write('binding/addon.cpp', '#include <napi.h>\n#include "../runtime/queue.hpp"\n');
  box.write('runtime/queue.hpp', '#include <vector>\n#include "../engine/format.hpp"\n');
  box.write('engine/format.hpp', '#include <rules.hpp>\n');
  box.write('include/rules.hpp');
});
afterEach(() => box.remove());

test('includes that go down pass', () => {
  expect(includeFaults(box.home)).toEqual([]);
});

test.each([
  ['engine/a.hpp', '"../runtime/queue.hpp"', 'includes runtime/queue.hpp, which is above it'],
  ['host/system/a.hpp', '"../../runtime/queue.hpp"', 'which is above it'],
  ['host/a.cpp', '<napi.h>', 'only the binding may know of Node'],
  ['engine/format.hpp', '"format.hpp"', 'a circle: engine/format.hpp > engine/format.hpp'],
  ['extras/a.hpp', '<vector>', 'extras/a.hpp is in none of'],
])('%s may not include %s', (file, header, fault) => {
  box.write(file, `#include ${header}\n`);
  expect(includeFaults(box.home)).toEqual([expect.stringContaining(fault)]);
});
