'use strict';

// What a user is told when a device or the addon is missing.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { targetNamed, TARGETS } = require('../../scripts/targets');
const { ROOT, runNodeSync } = require('../node');
const { testWithoutSystemOneapi } = require('../toolchain/sandbox');

const NO_SYCL_DEVICE = { ONEAPI_DEVICE_SELECTOR: '!*:*' };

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

const ON_SYCL = { options: "{ queue: new Queue('opencl:0') }" };
const noRuntime = () => ({ SAFE_SYCL_CACHE: empty, SAFE_SYCL_TOOLCHAIN: 'conda' });
const doctor = (environment) => node(['bin/safe-sycl.js', 'doctor'], environment);

test('with no runtime, it says where it looked and to run setup', () => {
  const { code, message } = errorOf(noRuntime(), ON_SYCL);
  expect(code).toBe('ERR_NO_DEVICE');
  expect(message).toContain(`no runtime as an installed oneAPI or in ${empty}`);
  expect(message).toContain('Run: npx safe-sycl setup');
});

testWithoutSystemOneapi('with only an old oneAPI, it says why that is not used', () => {
  const folder = path.join(empty, 'compiler/2025.2/lib');
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 'libsycl.so.8'), '');
  const environment = { ONEAPI_ROOT: empty, SAFE_SYCL_TOOLCHAIN: '', SAFE_SYCL_CACHE: empty };
  const why = 'is not used: it is 2025.2, and the kernels need 2025.3. Run: npx safe-sycl setup';
  expect(errorOf(environment, ON_SYCL).message).toContain(why);
  expect(doctor(environment).stdout).toContain(why);
});

test('with a runtime that has no device, it names each back end and says to run doctor', () => {
  const { code, message } = errorOf(NO_SYCL_DEVICE, ON_SYCL);
  expect(code).toBe('ERR_NO_DEVICE');
  expect(message).toMatch(/Available: host:0 .*\n {2}NVIDIA: .*\n {2}SYCL runtime in \//);
  expect(message).toContain('it offers no usable device. Run: npx safe-sycl doctor');
});

describe('doctor', () => {
  test('with no runtime, passes on the host and says what setup would add', () => {
    const { status, stdout } = doctor({ ...noRuntime(), SAFE_SYCL_THREADS: '3' });
    expect(stdout).toMatch(/^All is well: /);
    expect(stdout).toContain('Runtime:  none; only some kernel packs and Intel GPUs need it');
    expect(stdout).toMatch(
      /host:0 .*\n {4}works; 3 threads; kernels with work-groups need the SYCL CPU/,
    );
    expect(stdout).not.toContain('opencl:');
    expect(status).toBe(0);
  });

  test('with a runtime, says where the host sends kernels with work-groups', () => {
    expect(doctor().stdout).toMatch(/host:0 .*\n {4}works; .*with work-groups run on the SYCL CPU/);
  });

  test('with no addon, fails', () => {
    const { status, stdout } = doctor({ SAFE_SYCL_PREBUILD: empty });
    expect(stdout).toMatch(
      /^safe-sycl cannot run here.*Devices: {2}none\nWhy:\n.*has not been built/s,
    );
    expect(status).toBe(1);
  });

  test('names a setting that keeps the host from starting', () => {
    const { status, stdout } = doctor({ SAFE_SYCL_THREADS: 'many' });
    expect(stdout).toContain('SAFE_SYCL_THREADS must be a whole number');
    expect(status).toBe(1);
  });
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

  test('when alone, says what was left out', () => {
    const folder = path.join(empty, 'build/Release');
    fs.mkdirSync(folder, { recursive: true });
    fs.copyFileSync(require('node-gyp-build').path(ROOT), path.join(folder, 'safe_sycl.node'));
    const { message } = errorOf({ SAFE_SYCL_PREBUILD: empty }, ON_SYCL);
    expect(message).toContain('SYCL: this copy was built for the host device alone');
  });

  test('when damaged, is named, and no library is blamed', () => {
    addAddon('prebuilds/linux-x64/safe-sycl.node');
    const { code, message } = errorOf({ SAFE_SYCL_PREBUILD: empty });
    expect(code).toBe('ERR_NOT_BUILT');
    expect(message).toMatch(/linux-x64\/safe-sycl\.node.*\n.*is damaged/);
  });

  // The addon is linked against a stand-in for the library, which has a version that no system has.
  test.each([
    ['libc.so.6', 'GLIBC_2.99', 'glibc'],
    ['libstdc++.so.6', 'GLIBCXX_3.4.99', 'libstdc++'],
  ])('when %s is too old, the missing version is named', (library, version, name) => {
    fs.mkdirSync(path.join(empty, 'build/Release'), { recursive: true });
    fs.writeFileSync(path.join(empty, 'versions'), `${version} { newer; };`);
    const link = (input, ...args) =>
      execFileSync('gcc', ['-shared', '-fPIC', '-nostdlib', ...args, '-xc', '-'], {
        cwd: empty,
        input,
      });
    link('int newer;', '-o', 'new.so', `-Wl,-soname,${library},--version-script,versions`);
    const addon = 'extern int newer; int* used = &newer;';
    link(addon, '-o', 'build/Release/safe_sycl.node', '-Wl,--no-as-needed', 'new.so');
    const { message } = errorOf({ SAFE_SYCL_PREBUILD: empty });
    expect(message).toContain(`This system's ${name} is too old: it lacks ${version}.`);
  });

  test.each([
    ['linux', 'x64', 'glibc', 'linux-x64'],
    ['linux', 'x64', 'musl', 'linux-x64-musl'],
    ['linux', 'arm64', 'glibc', 'linux-arm64'],
    ['linux', 'arm64', 'musl', 'linux-arm64-musl'],
    ['darwin', 'arm64', '', 'darwin-arm64'],
    ['darwin', 'x64', '', 'darwin-x64'],
    ['win32', 'x64', '', 'win32-x64'],
  ])('for %s on %s %s is the prebuild %s', (platform, arch, LIBC, target) => {
    for (const { file } of TARGETS) addAddon(`prebuilds/${file}`);
    const system = { npm_config_platform: platform, npm_config_arch: arch, LIBC };
    const { message } = errorOf({ SAFE_SYCL_PREBUILD: empty, ...system });
    expect(message).toContain(targetNamed(target).file);
  });

  test('is taken from a build in preference to a prebuild', () => {
    addAddon('prebuilds/linux-x64/safe-sycl.node');
    addAddon('build/Release/safe_sycl.node');
    expect(errorOf({ SAFE_SYCL_PREBUILD: empty }).message).toContain('build/Release/safe_sycl');
  });
});
