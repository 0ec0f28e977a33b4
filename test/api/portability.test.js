'use strict';

// Some devices cannot compile these constructs, and running on a CPU would never show it.

const path = require('node:path');
const { nativeFolder } = require('../../dist/runtime/addon');
const { kernelModules } = require('../native/spirv');

const folder = path.join(nativeFolder(), 'kernels');
const manifest = require(path.join(folder, 'manifest.json'));
const modules = kernelModules(path.join(folder, manifest.library.path));
const names = new Map(manifest.kernels.map(({ symbol, name }) => [symbol, name]));

const kernelsWhere = (holds) =>
  modules.filter(holds).flatMap(({ kernels }) => kernels.map((symbol) => names.get(symbol)));

test('the scan sees every built-in kernel', () => {
  expect(kernelsWhere(() => true).sort()).toEqual([...names.values()].sort());
});

test('each kernel has a module of its own, so that a first call compiles no other', () => {
  expect(kernelsWhere(({ kernels }) => kernels.length > 1)).toEqual([]);
});

test('no kernel uses an overflow intrinsic', () => {
  expect(kernelsWhere(({ overflowIntrinsics }) => overflowIntrinsics)).toEqual([]);
});

test('every integer has 8, 16, 32 or 64 bits', () => {
  const odd = (width) => ![8, 16, 32, 64].includes(width);
  expect(kernelsWhere(({ integerWidths }) => integerWidths.some(odd))).toEqual([]);
});

test('only the kernels for f64 use doubles', () => {
  const withDoubles = kernelsWhere(({ floatWidths }) => floatWidths.includes(64));
  expect(withDoubles).toContain('add_f64');
  expect(withDoubles.filter((name) => !name.includes('f64'))).toEqual([]);
});
