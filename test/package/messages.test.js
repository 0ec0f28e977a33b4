'use strict';

// What a user is told when there is nothing to run on.

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { runNodeSync } = require('../node');

const NO_DEVICE = { ONEAPI_DEVICE_SELECTOR: '!*:*' };

let empty;
beforeEach(() => (empty = fs.mkdtempSync(path.join(os.tmpdir(), 'safe-sycl-'))));
afterEach(() => fs.rmSync(empty, { recursive: true }));

function node(args, environment) {
  return runNodeSync(args, {
    env: { SAFE_SYCL_DEVICE: '', CUDA_VISIBLE_DEVICES: '', ...environment },
  });
}

/** The error of a first operation. Loading the package must succeed whatever is missing. */
function errorOf(environment, { before = '', options = '{}' } = {}) {
  const script = `${before};
    const { sum, Queue } = require('safe-sycl');
    (async () => sum(Uint8Array.of(1), ${options}))()
      .catch(({ name, code, message }) => console.log(JSON.stringify({ name, code, message })));`;
  const { status, stdout, stderr } = node(['-e', script], environment);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return JSON.parse(stdout);
}

test('with no runtime, it says where it looked and to run setup', () => {
  const { code, message } = errorOf({ SAFE_SYCL_CACHE: empty, SAFE_SYCL_TOOLCHAIN: 'conda' });
  expect(code).toBe('ERR_NO_DEVICE');
  expect(message).toContain(`no runtime as an installed oneAPI or in ${empty}`);
  expect(message).toContain('Run: npx safe-sycl setup');
});

test('with no device, it names each back end and says to run doctor', () => {
  const { code, message } = errorOf(NO_DEVICE);
  expect(code).toBe('ERR_NO_DEVICE');
  expect(message).toMatch(/^No device was found\.\n {2}NVIDIA: .*\n {2}SYCL runtime in \//);
  expect(message).toContain('it offers no usable device. Run: npx safe-sycl doctor');
});

test('with no device, doctor fails', () => {
  const { status, stdout } = node(['bin/safe-sycl.js', 'doctor'], NO_DEVICE);
  expect(stdout).toContain('Devices:  none');
  expect(status).toBe(1);
});

test.each([
  ["'level_zero:99'.", {}, "{ queue: new Queue('level_zero:99') }"],
  ["'cuda:0' (from SAFE_SYCL_DEVICE).", { SAFE_SYCL_DEVICE: 'cuda:0' }, '{}'],
])('nothing stands in for %s', (wanted, environment, options) => {
  const { code, message } = errorOf(environment, { options });
  expect(code).toBe('ERR_NO_DEVICE');
  expect(message).toContain(`No device matches ${wanted}`);
  expect(message).toMatch(/Available: .*opencl:\d+ \(cpu, .*npx safe-sycl doctor/);
});

test('an unsupported platform is told so', () => {
  const before = "Object.defineProperty(process, 'platform', { value: 'darwin' })";
  expect(errorOf({}, { before })).toEqual({
    name: 'RuntimeError',
    code: 'ERR_UNSUPPORTED_PLATFORM',
    message: 'safe-sycl needs Linux on x64 with glibc, and this is darwin on x64.',
  });
});

// SAFE_SYCL_PREBUILD has node-gyp-build look in another folder than the package's.
describe('the addon', () => {
  function addAddon(file) {
    fs.mkdirSync(path.dirname(path.join(empty, file)), { recursive: true });
    fs.writeFileSync(path.join(empty, file), 'not a library');
  }

  test('when missing, is a reason to run setup', () => {
    const { code, message } = errorOf({ SAFE_SYCL_PREBUILD: empty });
    expect(code).toBe('ERR_NOT_BUILT');
    expect(message).toContain('Run: npx safe-sycl setup');
  });

  test('when it cannot be loaded, is named with what it needs', () => {
    addAddon('prebuilds/linux-x64/safe-sycl.node');
    const { code, message } = errorOf({ SAFE_SYCL_PREBUILD: empty });
    expect(code).toBe('ERR_NOT_BUILT');
    expect(message).toMatch(/linux-x64\/safe-sycl\.node.*\n.*needs glibc/);
  });

  test('is taken from a build in preference to a prebuild', () => {
    addAddon('prebuilds/linux-x64/safe-sycl.node');
    addAddon('build/Release/safe_sycl.node');
    expect(errorOf({ SAFE_SYCL_PREBUILD: empty }).message).toContain('build/Release/safe_sycl');
  });
});
