'use strict';

// A host queue hands launches and the probe to the SYCL CPU device.

const { buildPacks, folderOf } = require('../../scripts/build-packs');
const { inChild } = require('../node');
const { BUILD_TIMEOUT, emptyFolder, onCpu } = require('./support');

beforeAll(() => buildPacks(['launches', 'groups']), BUILD_TIMEOUT);

test('the runtime is opened by the first launch, which shares arrays and order with built-ins', () => {
  const scenario = async ({ Queue, add, mul }, pack) => {
    const hasRuntime = () =>
      require('node:fs').readFileSync('/proc/self/maps', 'utf8').includes('libsycl');
    const queue = new Queue('host:0');
    const cells = await queue.upload(Uint8Array.of(1, 0));
    const { task } = require(pack);
    const before = hasRuntime();
    await Promise.all([
      add(cells, 1, { out: cells }),
      queue.launch(task, { cells, step: 5 }),
      mul(cells, 3, { out: cells }),
    ]);
    return { id: queue.device.id, before, after: hasRuntime(), first: (await cells.download())[0] };
  };
  const { value } = inChild(scenario, { data: folderOf('launches'), env: onCpu() });
  expect(value).toEqual({ id: 'host:0', before: false, after: true, first: 21 });
});

test('a launch may use all the work-items and local memory that the host says it has', () => {
  const scenario = async ({ Queue }, pack) => {
    const queue = new Queue('host:0');
    const { maxWorkGroupSize: size, localMemoryBytes } = queue.device;
    const copy = localMemoryBytes / 4;
    const values = Uint32Array.from({ length: copy }, (_, i) => i);
    await queue.launch(require(pack).reverse, { values, copy }, { range: size, localRange: size });
    return values.every((value, i) => value === copy - 1 - i);
  };
  expect(inChild(scenario, { data: folderOf('groups'), env: onCpu() }).value).toBe(true);
});

test('with no runtime, a launch and the probe name the remedy, and built-in calls still run', () => {
  const scenario = async ({ Queue, devices, sum }, pack) => {
    const queue = new Queue('cpu');
    const calls = [
      queue.launch(require(pack).nothing, {}),
      queue.probeSubGroups(),
      queue.capabilities(),
    ];
    const errors = await Promise.all(
      calls.map((call) => call.catch(({ code, message }) => ({ code, message }))),
    );
    const cpus = devices().flatMap(({ id, type }) => (type === 'cpu' ? id : []));
    return { errors, cpus, total: Number(await sum(Uint8Array.of(1, 2), { queue })) };
  };
  const env = { SAFE_SYCL_TOOLCHAIN: 'conda', SAFE_SYCL_CACHE: emptyFolder('no-runtime') };
  const error = { code: 'ERR_NO_DEVICE', message: expect.stringContaining('safe-sycl setup') };
  expect(inChild(scenario, { data: folderOf('launches'), env: onCpu(env) }).value).toEqual({
    errors: Array(3).fill(error),
    cpus: ['host:0'],
    total: 3,
  });
});
