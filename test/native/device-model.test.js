'use strict';

// One program, built by icpx with its default fast math, answers on the host and on the device.

const { FULL, fullTest } = require('../tier');
const { COMPILE_TIMEOUT, build } = require('./compile');
const { disagreements, driverTypes } = require('./conformance');
const { kernelModules } = require('./spirv');

const { types, flag } = driverTypes('i64', 'f32');

let driver;
beforeAll(() => {
  // The model has subnormals. device/errors.cpp covers a host that flushes them to zero.
  const flags = [flag, '-no-ftz', '-fsycl-device-code-split=per_kernel'];
  driver = build('sycl', 'test/native/driver/driver.cpp', flags);
}, COMPILE_TIMEOUT);

describe.each(types)('$name under icpx', (type) => {
  test('the host agrees with the model', () => {
    expect(disagreements(driver, 'host', type, 'thorough')).toEqual([]);
  });

  // The device takes long to compile a float type's kernel, with all its math functions.
  (type.float ? fullTest : test)('the device agrees with the model', () => {
    expect(disagreements(driver, 'device', type, 'brief')).toEqual([]);
  });
});

for (const type of types.filter(({ bits }) => bits === 8)) {
  test(`every ${type.name} pair agrees with the model`, () => {
    expect(disagreements(driver, 'host', type, 'exhaustive')).toEqual([]);
  });
}

describe('the SPIR-V', () => {
  let modules;
  const kernelsWhere = (flawed) => modules.filter(flawed).flatMap(({ kernels }) => kernels);
  beforeAll(() => {
    modules = kernelModules(driver);
  });

  test('has a kernel for each type', () => {
    const names = kernelsWhere(() => true).filter((name) => name.includes('any_operation'));
    expect(names).toHaveLength(types.length);
  });

  test('has no overflow intrinsic', () => {
    expect(kernelsWhere((module) => module.overflowIntrinsics)).toEqual([]);
  });

  test('has no integer that a GPU lacks', () => {
    const widths = new Set(modules.flatMap((module) => module.integerWidths));
    expect([...widths].sort((a, b) => a - b)).toEqual([8, 16, 32, 64]);
  });

  test('has doubles only in f64 code', () => {
    const names = kernelsWhere((module) => module.floatWidths.includes(64));
    // "Id" is how a template argument of double is mangled.
    expect(names.filter((name) => !name.includes('to_double'))).toEqual(
      FULL ? [expect.stringContaining('basic_numberId')] : [],
    );
  });
});
