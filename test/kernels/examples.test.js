'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { devices } = require('safe-sycl');
const { buildPacks, sourceOf } = require('../../scripts/build-packs');
const { BUILD_TIMEOUT, ROOT, node } = require('./support');

const OUTPUTS = {
  interest: /agree with BigInt\nDevice error on thread 1234 at interest.cpp:6: Overflow/,
  matrix: /agrees with BigInt\nRow 20: Device error on thread 30 at matrix.cpp:\d+: Overflow/,
  reduction: /^1844729747603171289904842, by .* agrees with BigInt/,
};
const hasGpu = devices().some(({ type }) => type === 'gpu');

beforeAll(() => buildPacks(Object.keys(OUTPUTS)), BUILD_TIMEOUT);

function run(name, settings) {
  // The packs are built by now. An example that checked them again could wait for another test's lock.
  const env = { ...settings, SAFE_SYCL_PREBUILT_PACKS: '1' };
  const { status, stdout, stderr } = node([`examples/kernels/${name}.js`], { env });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(OUTPUTS[name]);
  return stdout;
}

test.each(Object.keys(OUTPUTS))('%s runs on the CPU', (name) => void run(name));

(hasGpu ? test : test.skip).each(Object.keys(OUTPUTS))('%s runs on the GPU', (name) => {
  run(name, { SAFE_SYCL_DEVICE: 'gpu' });
});

test.each([
  ['8', 'by shuffles'],
  ['16', 'by local memory'],
])('with CPU vectors of %s lanes, the reduction goes %s', (lanes, way) => {
  expect(run('reduction', { CL_CONFIG_CPU_VECTORIZER_MODE: lanes })).toContain(way);
});

test("the manual's first kernel is the interest example", () => {
  const manual = fs.readFileSync(path.join(ROOT, 'docs/kernels.md'), 'utf8');
  expect(/```cpp\n([^]*?)```/.exec(manual)[1]).toBe(fs.readFileSync(sourceOf('interest'), 'utf8'));
});
