'use strict';

const { Sandbox, testWithoutSystemOneapi } = require('./sandbox');

let box;
beforeEach(() => (box = new Sandbox()));
afterEach(() => box.remove());

testWithoutSystemOneapi('with nothing to go on, both remedies are given', async () => {
  const { error } = await box.run('ensureCompiler()');
  expect(error).toContain('No SYCL compiler was found');
  expect(error).toContain('Install micromamba, mamba or conda');
  expect(error).toContain('Install the Intel oneAPI DPC++/C++ Compiler 2025.3');
});

testWithoutSystemOneapi('forcing oneAPI never falls back on conda', async () => {
  box.addManager('micromamba');
  const { error } = await box.run('ensureRuntime()', { SAFE_SYCL_TOOLCHAIN: 'oneapi' });
  expect(error).toContain("SAFE_SYCL_TOOLCHAIN is 'oneapi'. Install the Intel oneAPI");
  expect(box.calls()).toEqual([]);
});

test('forcing conda asks for a package manager', async () => {
  const { error } = await box.run('ensureRuntime()', { SAFE_SYCL_TOOLCHAIN: 'conda' });
  expect(error).toContain("SAFE_SYCL_TOOLCHAIN is 'conda'. Install micromamba");
});

test('a misspelt source is refused', async () => {
  const { error } = await box.run('findRuntime()', { SAFE_SYCL_TOOLCHAIN: 'intel' });
  expect(error).toBe("SAFE_SYCL_TOOLCHAIN must be 'oneapi', 'conda' or 'none', and is 'intel'.");
});

test('a cache that cannot be made names the variable that moves it', async () => {
  box.addManager('micromamba');
  const environment = { SAFE_SYCL_TOOLCHAIN: 'conda', SAFE_SYCL_CACHE: box.write('a-file') };
  const { error } = await box.run('ensureRuntime()', environment);
  expect(error).toContain('SAFE_SYCL_CACHE chooses another folder');
});

test.each([
  ['platform', 'darwin', 'darwin on x64'],
  ['arch', 'arm64', 'linux on arm64'],
])('%s %s is told that SYCL does not run there', async (property, value, description) => {
  box.addManager('micromamba');
  const pretend = `Object.defineProperty(process, '${property}', { value: '${value}' })`;
  const { error } = await box.run(`${pretend}, ensureRuntime()`);
  expect(error).toBe(`SYCL needs Linux on x64 with glibc, and this is ${description}.`);
  expect(box.calls()).toEqual([]);
});
