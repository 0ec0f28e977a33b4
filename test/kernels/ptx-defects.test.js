'use strict';

// CI has no GPU, so these hold the builder to what a real card showed.

const fs = require('node:fs');
const path = require('node:path');
const { doubtAbout, obstacleIn, repair } = require('../../dist/tools/build/ptx-defects');

const compare = (selector, kind) => `{
prmt.b32 \t%r1, %r9, 0, ${selector};
prmt.b32 \t%r2, %r8, 0, ${selector};
setp.lt.${kind} \t%p1, %r1, %r2;
}`;

test('a signed comparison of zero-extended bytes is refused, and correct ones are not', () => {
  expect(obstacleIn(compare('0x7770U', 's32'))).toMatch(/packed signed bytes/);
  expect(obstacleIn(compare('0x7770U', 'u32'))).toBeUndefined();
  expect(obstacleIn(compare('0x8880U', 's32'))).toBeUndefined();
});

test('a function that the driver cannot supply is named', () => {
  expect(obstacleIn('.extern .func (.param .b32 r) missing\n(\n);')).toBe('which lack missing');
});

test('a 16-bit magnitude is taken in 32 bits', () => {
  expect(repair('abs.s16 \t%rs2, %rs1;')).toMatch(/cvt\.s32\.s16 wide, %rs1;.*%rs2, wide;/);
});

test('another release of icpx than the examined one is warned of', () => {
  expect(doubtAbout('2025.3.2')).toBeUndefined();
  for (const other of ['2025.2.1', '2025.30.0', '2026.0.0']) {
    expect(doubtAbout(other)).toContain(`this is icpx ${other}`);
  }
});

test('every built-in kernel has PTX, with no 16-bit magnitude left in it', () => {
  const pack = path.join(__dirname, '../../build/Release/kernels');
  const { kernels } = JSON.parse(fs.readFileSync(path.join(pack, 'manifest.json'), 'utf8'));
  const unfit = kernels.filter(
    ({ ptx }) => !ptx || fs.readFileSync(path.join(pack, ptx.path), 'utf8').includes('abs.s16'),
  );
  expect(kernels.length).toBeGreaterThan(600);
  expect(unfit.map(({ name }) => name)).toEqual([]);
});
