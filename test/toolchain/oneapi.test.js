'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { Sandbox, testWithoutSystemOneapi } = require('./sandbox');

let box;
let named;
beforeEach(() => {
  box = new Sandbox();
  named = { ONEAPI_ROOT: box.path('oneapi') };
});
afterEach(() => box.remove());

test('the runtime gathers every component, dependencies first', async () => {
  const root = box.addOneapi('oneapi');
  const { value } = await box.run('findRuntime()', named);
  expect(value).toEqual({
    source: 'oneapi',
    root,
    preload: [
      box.path('oneapi/tcm/latest/lib/libhwloc.so.15'),
      box.path('oneapi/tbb/latest/lib/libtbb.so.12'),
      box.path('oneapi/umf/latest/lib/libumf.so.1'),
      `${root}/lib/libOpenCL.so.1`,
      `${root}/lib/libur_loader.so.0`,
      `${root}/lib/libsycl.so.8`,
    ],
    environment: { OCL_ICD_FILENAMES: `${root}/lib/libintelocl.so` },
  });
});

describe.each(['2025.0', '2025.1', '2025.2'])('oneAPI %s', (version) => {
  testWithoutSystemOneapi('is passed over for conda, with the reason', async () => {
    const root = box.addOneapi('oneapi', { version });
    box.addManager('micromamba');
    const sources = '[(await ensureCompiler()).source, (await ensureRuntime()).source]';
    const { value, stderr } = await box.run(sources, named);
    expect(value).toEqual(['conda', 'conda']);
    expect(stderr).toContain(`The oneAPI in ${root} is not used: it is ${version}`);
  });

  test('is passed over in silence for a oneAPI that fits', async () => {
    const fits = box.addOneapi('oneapi');
    box.addOneapi('oneapi', { version });
    const { value } = await box.run('[findRuntime().root, passedOver()]', named);
    expect(value).toEqual([fits, null]);
  });
});

testWithoutSystemOneapi('an old oneAPI is known through a folder of links to it', async () => {
  const root = box.addOneapi('oneapi', { version: '2025.2' });
  fs.mkdirSync(box.path('linked/lib'), { recursive: true });
  fs.symlinkSync(`${root}/lib/libsycl.so.8`, box.path('linked/lib/libsycl.so.8'));
  const { value } = await box.run('[findRuntime(), passedOver()]', {
    ONEAPI_ROOT: box.path('linked'),
  });
  expect(value).toEqual([null, expect.stringContaining('it is 2025.2')]);
});

test('the compiler needs no flags, and brings its library path', async () => {
  const root = box.addOneapi('oneapi');
  const { value } = await box.run('findCompiler()', named);
  expect(value).toMatchObject({ source: 'oneapi', icpx: `${root}/bin/icpx`, hostFlags: [] });
  expect(value.environment.PATH).toBe(`${root}/bin:${box.path('bin')}`);
  expect(value.environment.LD_LIBRARY_PATH.split(':')).toEqual(
    expect.arrayContaining([`${root}/lib`, box.path('oneapi/tbb/latest/lib')]),
  );
});

test('ONEAPI_ROOT comes before CMPLR_ROOT, and that before PATH', async () => {
  const roots = ['oneapi', 'second', 'third'].map((folder) => box.addOneapi(folder));
  const onPath = { PATH: path.join(roots[2], 'bin') };
  const component = { ...onPath, CMPLR_ROOT: roots[1] };
  const found = [];
  for (const environment of [{ ...component, ...named }, component, onPath]) {
    found.push((await box.run('findCompiler().root', environment)).value);
  }
  expect(found).toEqual(roots);
});

testWithoutSystemOneapi('an install in the home folder needs no variable', async () => {
  const root = box.addOneapi('intel/oneapi');
  expect((await box.run('findRuntime().root')).value).toBe(root);
});

test('a latest version with another libsycl is passed over for one that fits', async () => {
  const fits = box.addOneapi('oneapi');
  box.addOneapi('oneapi', { version: '2026.0', sycl: 'libsycl.so.9' });
  expect((await box.run('findRuntime().root', named)).value).toBe(fits);
});

testWithoutSystemOneapi('a oneAPI without icpx is a runtime only', async () => {
  const root = box.addOneapi('oneapi', { compiler: false });
  const { value } = await box.run('[findRuntime().root, findCompiler()]', named);
  expect(value).toEqual([root, null]);
});

testWithoutSystemOneapi("a conda environment's icpx is not taken for oneAPI", async () => {
  for (const file of ['bin/icpx', 'lib/libsycl.so.8', 'conda-meta/history']) box.write(file);
  expect((await box.run('[findRuntime(), findCompiler()]')).value).toEqual([null, null]);
});

test('oneAPI wins over conda unless conda is forced', async () => {
  box.addOneapi('oneapi');
  box.addManager('micromamba');
  const sources = '[(await ensureCompiler()).source, (await ensureRuntime()).source]';
  expect((await box.run(sources, named)).value).toEqual(['oneapi', 'oneapi']);
  expect(box.calls()).toEqual([]);

  const forced = { ...named, SAFE_SYCL_TOOLCHAIN: 'conda' };
  expect((await box.run(sources, forced)).value).toEqual(['conda', 'conda']);
  expect((await box.run(sources, named)).value).toEqual(['oneapi', 'oneapi']);
});
