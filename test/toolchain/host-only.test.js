'use strict';

// Which build a machine gets when icpx cannot be had. test/package compiles one for real.

const fs = require('node:fs');
const { Sandbox, testWithoutSystemOneapi } = require('./sandbox');

const NONE = { SAFE_SYCL_TOOLCHAIN: 'none' };
const LEFT_OUT = 'It leaves out GPUs, the SYCL CPU device and the kernels that need it.';

let box;
beforeEach(() => {
  box = new Sandbox();
  box.write('bin/cmake', '#!/bin/sh\necho "$*" >> "$HOME/cmake-calls"\n');
  for (const name of ['g++', 'clang++', 'make']) box.write(`bin/${name}`);
});
afterEach(() => box.remove());

function build(environment, before = '0') {
  const options = { buildDir: box.path('tree'), defines: { SAFE_SYCL_OUT: box.path('out') } };
  return box.run(`${before}, buildNative(${JSON.stringify(options)})`, environment);
}

const configuration = () => box.cmakeCalls().findLast((call) => call.includes('-G '));

testWithoutSystemOneapi('with no conda client, g++ and Make build the addon alone', async () => {
  const { error, stderr } = await build();
  expect(error).toBeUndefined();
  expect(configuration()).toContain(`-DCMAKE_CXX_COMPILER=${box.path('bin/g++')}`);
  expect(configuration()).toContain('-G Unix Makefiles');
  expect(box.cmakeCalls().at(-1)).toBe(`--build ${box.path('tree')} --target safe_sycl`);
  expect(stderr).toContain(`${LEFT_OUT} No SYCL compiler was found`);
});

testWithoutSystemOneapi('a failed download of icpx still leaves the host device', async () => {
  box.addManager('micromamba');
  const { error, stderr } = await build({ FAKE_MANAGER: 'fail' });
  expect(error).toBeUndefined();
  expect(stderr).toContain(`${LEFT_OUT} Could not install the SYCL compiler`);
});

test('another platform downloads nothing', async () => {
  box.addManager('micromamba');
  const { stderr } = await build({}, "Object.defineProperty(process, 'arch', { value: 'arm64' })");
  expect(stderr).toContain(`${LEFT_OUT} SYCL needs Linux on x64`);
  expect(box.calls()).toEqual([]);
});

test("'none' passes over an installed oneAPI and a conda client", async () => {
  box.addOneapi('oneapi');
  box.addManager('micromamba');
  const { stderr } = await build({ ...NONE, ONEAPI_ROOT: box.path('oneapi') });
  expect(stderr).toContain(`${LEFT_OUT} SAFE_SYCL_TOOLCHAIN is 'none'`);
  expect(configuration()).toContain('bin/g++');
  expect(box.calls()).toEqual([]);
});

test('a user who names a source of SYCL gets SYCL or an error', async () => {
  const { error } = await build({ SAFE_SYCL_TOOLCHAIN: 'conda' });
  expect(error).toContain("SAFE_SYCL_TOOLCHAIN is 'conda'. Install micromamba");
  expect(fs.existsSync(box.path('cmake-calls'))).toBe(false);
});

test('CXX chooses the compiler, and clang++ stands in for g++', async () => {
  await build({ ...NONE, CXX: box.write('elsewhere/g++-14') });
  expect(configuration()).toContain(`-DCMAKE_CXX_COMPILER=${box.path('elsewhere/g++-14')}`);
  fs.rmSync(box.path('bin/g++'));
  await build(NONE);
  expect(configuration()).toContain(`-DCMAKE_CXX_COMPILER=${box.path('bin/clang++')}`);
});

test('it builds where there is no flock', async () => {
  const hideFlock = `(({ accessSync }) => (fs.accessSync = (file, mode) =>
    accessSync(file.replace(/flock$/, 'absent'), mode)))(fs)`;
  expect((await build(NONE, hideFlock)).error).toBeUndefined();
  expect(box.cmakeCalls().at(-1)).toMatch(/^--build/);
  expect(fs.existsSync(box.path('tree.lock'))).toBe(false);
});

test('all that is missing is named at once', async () => {
  fs.rmSync(box.path('bin'), { recursive: true });
  const { error } = await build(NONE);
  expect(error).toContain('not on PATH: a C++20 compiler (g++ or clang++), cmake, make or ninja.');
  expect(error).toContain("SAFE_SYCL_TOOLCHAIN is 'none'");
});

test('what a whole build left beside the addon is removed', async () => {
  for (const file of ['safe_sycl.node', 'sycl_backend.so', 'kernels/manifest.json']) {
    box.write(`out/${file}`);
  }
  await build(NONE);
  expect(fs.readdirSync(box.path('out'))).toEqual(['safe_sycl.node']);
});

test('once icpx is there, it builds everything and reuses no object of g++', async () => {
  await build(NONE);
  const object = box.write('tree/CMakeFiles/addon.o');
  const root = box.addOneapi('oneapi');
  box.write('bin/ninja');
  expect((await build({ ONEAPI_ROOT: box.path('oneapi') })).stderr).not.toContain(LEFT_OUT);
  expect(configuration()).toContain(`-DCMAKE_CXX_COMPILER=${root}/bin/icpx`);
  expect(box.cmakeCalls().at(-1)).toBe(`--build ${box.path('tree')}`);
  expect(fs.existsSync(object)).toBe(false);
});
