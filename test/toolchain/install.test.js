'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { Sandbox, until } = require('./sandbox');

const CONDA = { SAFE_SYCL_TOOLCHAIN: 'conda' };
const HOLD = { ...CONDA, FAKE_MANAGER: 'hold' };
const CALLS_PER_INSTALL = 2;

let box;
beforeEach(() => (box = new Sandbox()));
afterEach(() => box.remove());

describe('choice of package manager', () => {
  test.each([
    [['conda', 'mamba', 'micromamba'], 'micromamba'],
    [['conda', 'mamba'], 'mamba'],
    [['conda'], 'conda'],
  ])('of %j it uses %s', async (present, chosen) => {
    for (const name of present) box.addManager(name);
    await box.run('ensureRuntime()', CONDA);
    expect(box.calls().map((call) => call.manager)).toEqual([chosen, chosen]);
  });

  test('one that only its shell hook knows is found', async () => {
    const CONDA_EXE = box.addManager('conda', 'elsewhere');
    const { value } = await box.run('ensureRuntime()', { ...CONDA, CONDA_EXE });
    expect(value.source).toBe('conda');
  });
});

describe('installing', () => {
  beforeEach(() => box.addManager('micromamba'));

  test('looking installs nothing', async () => {
    const { value } = await box.run('[findRuntime(), findCompiler()]', CONDA);
    expect(value).toEqual([null, null]);
    expect(fs.readdirSync(box.home)).toEqual(['bin']);
  });

  test('the runtime comes once, from conda-forge alone, with two lines of progress', async () => {
    const first = await box.run('ensureRuntime()', CONDA);
    expect(first.value.preload).toEqual([path.join(first.value.root, 'lib/libsycl.so.8')]);
    expect(first.stderr.split('\n')).toEqual([
      expect.stringMatching(/^safe-sycl: installing the SYCL runtime/),
      expect.stringMatching(/^safe-sycl: the SYCL runtime is ready/),
      '',
    ]);

    expect(await box.run('ensureRuntime()', CONDA)).toEqual({ value: first.value, stderr: '' });
    expect(box.calls()).toHaveLength(CALLS_PER_INSTALL);
    for (const { args } of box.calls()) {
      expect(args.join(' ')).toContain('--override-channels --channel conda-forge');
    }
    expect((await box.run('findCompiler()', CONDA)).value).toBeUndefined();
  });

  test('tbb is replaced by one that loads inside Node', async () => {
    const { value } = await box.run('ensureRuntime()', CONDA);
    expect(fs.readFileSync(path.join(value.root, 'lib/libtbb.so.12'), 'utf8')).toBe('tbb=2022.1.0');
  });

  test('the compiler serves as a runtime', async () => {
    const { value } = await box.run('[await ensureCompiler(), await ensureRuntime()]', CONDA);
    const [compiler, runtime] = value;
    expect(runtime.root).toBe(compiler.root);
    expect(compiler.hostFlags).toContain(`--gcc-toolchain=${compiler.root}`);
    expect(compiler.libdevice).toBe(path.join(compiler.root, 'nvvm/libdevice/libdevice.10.bc'));
    expect(box.calls()).toHaveLength(CALLS_PER_INSTALL);
  });

  test("a tool is the toolchain's, else PATH's", async () => {
    box.write('bin/cmake');
    const ptxas = box.write('bin/ptxas');
    const { root } = (await box.run('ensureCompiler()', CONDA)).value;
    const names = "['cmake', 'clang-format', 'ptxas', 'absent']";
    const { value } = await box.run(`${names}.map(findCompiler().tool)`, CONDA);
    expect(value).toEqual([`${root}/bin/cmake`, `${root}/bin/compiler/clang-format`, ptxas, null]);
  });

  test.each([
    [['SAFE_SYCL_CACHE', 'XDG_CACHE_HOME'], 'SAFE_SYCL_CACHE'],
    [['XDG_CACHE_HOME'], 'XDG_CACHE_HOME/safe-sycl'],
    [[], '.cache/safe-sycl'],
  ])('with %j set the cache is %s', async (variables, cache) => {
    const environment = Object.fromEntries(variables.map((name) => [name, box.path(name)]));
    const { value } = await box.run('ensureRuntime()', { ...CONDA, ...environment });
    expect(path.dirname(value.root)).toBe(box.path(cache));
    expect(path.basename(value.root)).toMatch(/^runtime-[0-9a-f]{12}$/);
  });

  test('a failed install is explained, never used, and redone from nothing', async () => {
    const { error, stderr } = await box.run('ensureRuntime()', { ...CONDA, FAKE_MANAGER: 'fail' });
    expect(stderr).toContain('micromamba is working');
    expect(error).toMatch(/Could not install the SYCL runtime .* exited with status 7/);
    expect((await box.run('findRuntime()', CONDA)).value).toBeUndefined();

    const { value } = await box.run('ensureRuntime()', CONDA);
    expect(fs.readdirSync(value.root).sort()).toEqual(['.safe-sycl-complete', 'lib']);
  });

  test('concurrent processes share one install', async () => {
    const jobs = [1, 2, 3].map(() => box.start('ensureRuntime()', HOLD));
    await until(() => jobs.filter((job) => job.stderr.includes('waiting')).length === 2);
    box.write('release');

    const outcomes = await Promise.all(jobs.map((job) => job.outcome));
    expect(outcomes.map(({ value }) => value.source)).toEqual(['conda', 'conda', 'conda']);
    expect(box.calls()).toHaveLength(CALLS_PER_INSTALL);
  });

  test('concurrent calls in one process share one install', async () => {
    const { value } = await box.run('Promise.all([ensureRuntime(), ensureRuntime()])', CONDA);
    expect(value[0]).toEqual(value[1]);
    expect(box.calls()).toHaveLength(CALLS_PER_INSTALL);
  });

  test('the lock of a killed owner holds nobody up', async () => {
    const owner = box.start('ensureRuntime()', HOLD);
    await until(() => box.calls().length === 1);
    owner.child.kill('SIGKILL');
    process.kill(box.calls()[0].pid, 'SIGKILL');
    await owner.outcome;

    expect((await box.run('findRuntime()', CONDA)).value).toBeUndefined();
    expect((await box.run('ensureRuntime()', CONDA)).value.source).toBe('conda');
  });

  test('a package manager that outlives its owner keeps the lock until it ends', async () => {
    const owner = box.start('ensureRuntime()', HOLD);
    await until(() => box.calls().length === 1);
    owner.child.kill('SIGKILL');
    await until(() => owner.child.signalCode);

    const next = box.start('ensureRuntime()', CONDA);
    await until(() => next.stderr.includes('waiting'));
    expect(box.calls()).toHaveLength(1);
    box.write('release');
    expect((await next.outcome).value.source).toBe('conda');
  });
});
