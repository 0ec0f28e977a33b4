'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { fullTest } = require('../tier');
const { COMPILE_TIMEOUT, build, cacheDir, root, run } = require('./compile');

describe('the examples', () => {
  const outputOf = (name) => run(build('sycl', `examples/cpp/${name}.cpp`));

  fullTest(
    'device_support matches the host',
    () => {
      expect(outputOf('device_support')).toBe('100001 of 100001 results match the host\n');
    },
    COMPILE_TIMEOUT,
  );

  fullTest(
    'error_handling catches the error and goes on',
    () => {
      expect(outputOf('error_handling').split('\n')).toEqual([
        expect.stringMatching(
          /^Device error on thread 1234 at .*error_handling.cpp:\d+: Underflow detected in u16 subtraction$/,
        ),
        'Saturating instead leaves 0',
        '',
      ]);
    },
    COMPILE_TIMEOUT,
  );
});

// Each C++ block of the page is the body of a function. A statement followed by the comment
// "throws TYPE: MESSAGE" must do so.
function programOf(blocks) {
  const throwing = /^(.+);\s+\/\/ throws (\S+): (.+)$/gm;
  const checked = `try { (void)($1); assert(!"thrown"); }
    catch (const $2& error) { assert(std::string_view{error.what()}.ends_with(": $3")); }`;
  const bodies = blocks.map(
    (block) => `{\n${block.replace(throwing, checked)}std::puts("ran");\n}`,
  );
  return `#include <cassert>
#include <safe_numbers.hpp>
using namespace safe_numbers;
int main() {\n${bodies.join('\n')}\n}\n`;
}

test(
  'the code in docs/cpp.md does what it says',
  () => {
    const page = fs.readFileSync(path.join(root, 'docs/cpp.md'), 'utf8');
    const blocks = [...page.matchAll(/^```cpp\n(.*?)^```/gms)].map(([, block]) => block);
    const source = path.join(cacheDir, 'manual.cpp');
    fs.mkdirSync(cacheDir, { recursive: true });
    fs.writeFileSync(source, programOf(blocks));

    expect(blocks.length).toBeGreaterThan(0);
    expect(run(build('sycl', source))).toBe('ran\n'.repeat(blocks.length));
  },
  COMPILE_TIMEOUT,
);
