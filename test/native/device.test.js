'use strict';

const { FULL } = require('../tier');
const { testCasesOf } = require('./cases');
const { invoke } = require('./compile');

describe('device errors', () => {
  // Each case is a process of its own, which would otherwise compile every case's kernels.
  testCasesOf('sycl', 'test/native/device/errors.cpp', ['-fsycl-device-code-split=per_kernel']);
});

for (const macro of FULL ? ['SAFE_NUMBERS_SYCL_DISABLE_WORKITEM_ID', 'WITHOUT_EXTENSION'] : []) {
  describe(`with ${macro}`, () => {
    testCasesOf('sycl', 'test/native/device/unknown_id.cpp', [`-D${macro}`]);
  });
}

describe('without device_global', () => {
  const source = 'test/native/device/no_device_global.cpp';
  if (FULL) testCasesOf('sycl', source);

  test('error reporting is a compile error that names the extension', () => {
    const flags = ['-DWITH_ERROR_REPORTING', '-fsycl-device-only', '-M'];
    const { status, stderr } = invoke('sycl', [source, ...flags]);
    expect(stderr).toContain('needs the sycl_ext_oneapi_device_global extension');
    expect(status).not.toBe(0);
  });
});

test('SYCL is opt-in: without the macro no header of it is read', () => {
  const { stdout } = invoke('icpx', ['-fsycl', '-M', '-xc++', 'native/include/safe_numbers.hpp']);
  expect(stdout).toContain('device_error_reporting.hpp');
  expect(stdout).not.toContain('sycl/sycl.hpp');
});
