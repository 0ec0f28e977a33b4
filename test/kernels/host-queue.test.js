'use strict';

// Where a host queue runs a launch: on its own threads, or through the SYCL CPU device.

const fs = require('node:fs');
const path = require('node:path');
const { buildPacks, folderOf } = require('../../scripts/build-packs');
const { Contest } = require('../../dist/runtime/launch/placement');
const { checksumOf } = require('../../dist/runtime/pack/manifest');
const { syclCpu } = require('../conformance/sycl-cpu');
const { inChild } = require('../node');
const { BUILD_TIMEOUT, emptyFolder, onCpu, withNoRuntime } = require('./support');

beforeAll(() => buildPacks(['launches', 'groups']), BUILD_TIMEOUT);

const data = folderOf('launches');

test('only a kernel that needs the runtime opens it, and all calls share arrays and order', () => {
  const scenario = async ({ DeviceErrorContext, Queue, add, mul }, pack) => {
    const hasRuntime = () =>
      require('node:fs').readFileSync('/proc/self/maps', 'utf8').includes('libsycl');
    const queue = new Queue('host:0');
    const context = new DeviceErrorContext(queue);
    const cells = await queue.upload(Uint32Array.of(1, 2));
    const { range1, groups1 } = require(pack);
    const [extents, places, ran] = [Uint32Array.of(2), new Uint32Array(4), []];
    const options = { range: 2, onTiming: ({ device }) => ran.push(device.split(':')[0]) };
    await queue.prepare(range1);
    queue.submit(range1, { cells, extents }, options);
    await context.synchronize();
    const before = hasRuntime();
    await Promise.all([
      add(cells, 1, { out: cells }),
      queue.launch(groups1, { cells, places }, { ...options, localRange: 1 }),
      mul(cells, 3, { out: cells }),
      queue.launch(range1, { cells, extents }, options),
    ]);
    context.dispose();
    return { before, after: hasRuntime(), ran, cells: [...(await cells.download())] };
  };
  expect(inChild(scenario, { data, env: onCpu() }).value).toEqual({
    before: false,
    after: true,
    ran: ['host', 'opencl', 'host'],
    cells: [6, 16],
  });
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

test('with no runtime, what needs it names the remedy, and the queue goes on', () => {
  const scenario = async ({ Queue, devices, sum }, pack) => {
    const queue = new Queue('cpu');
    const { asks_the_device, groups1 } = require(pack);
    const [cells, places] = [new Uint32Array(1), new Uint32Array(2)];
    const calls = [
      queue.launch(groups1, { cells, places }, { range: 1, localRange: 1 }),
      queue.launch(asks_the_device, { ids: new BigUint64Array(1) }, { range: 1 }),
      queue.probeSubGroups(),
      queue.capabilities(),
    ];
    const errors = await Promise.all(
      calls.map((call) => call.catch(({ code, message }) => ({ code, message }))),
    );
    const cpus = devices().flatMap(({ id, type }) => (type === 'cpu' ? id : []));
    return { errors, cpus, total: Number(await sum(Uint8Array.of(1, 2), { queue })) };
  };
  const error = { code: 'ERR_NO_DEVICE', message: expect.stringContaining('safe-sycl setup') };
  expect(inChild(scenario, { data, env: withNoRuntime() }).value).toEqual({
    errors: Array(4).fill(error),
    cpus: ['host:0'],
    total: 3,
  });
});

const whereItRuns = async ({ Queue }, { pack, name }) => {
  let place;
  const [x, y] = [Float32Array.of(1), new Float32Array(4)];
  const args = name === 'math_f32' ? { x, y } : { x, y, factor: 2 };
  const onTiming = ({ device }) => (place = device.split(':')[0]);
  await new Queue('host:0').launch(require(pack)[name], args, { range: 1, onTiming });
  return place;
};

test.each([
  ['opencl', onCpu],
  ['host', withNoRuntime],
])('a kernel that calls sin stays with the runtime if there is one: %s', (place, env) => {
  const options = { data: { pack: data, name: 'math_f32' }, env: env() };
  expect(inChild(whereItRuns, options).value).toBe(place);
});

test('a pack with no code for the host runs through the runtime', () => {
  const pack = emptyFolder('no-host-code');
  fs.cpSync(data, pack, { recursive: true, filter: (file) => path.basename(file) !== 'host' });
  const manifest = JSON.parse(fs.readFileSync(path.join(pack, 'manifest.json')));
  for (const kernel of manifest.kernels) delete kernel.host;
  manifest.checksum = checksumOf(manifest);
  fs.writeFileSync(path.join(pack, 'manifest.json'), JSON.stringify(manifest));
  const options = { data: { pack, name: 'scale_f32' }, env: onCpu() };
  expect(inChild(whereItRuns, options).value).toBe('opencl');
});

test.each([
  ['gives the same bytes sooner takes the long launches', false, ['opencl', 'host']],
  ['gives other bytes takes none', true, ['host', 'host']],
])('a runtime that %s', (_, tellsPlace, last) => {
  const scenario = async ({ Queue }, { pack, sycl, tellsPlace }) => {
    const [queue, places] = [new Queue('host:0'), []];
    let spent = 0;
    const onTiming = ({ device, deviceMs }) => {
      places.push(device.split(':')[0]);
      spent += deviceMs;
    };
    const a = Float32Array.from({ length: 2 ** 12 }, (_, i) => i / 2 ** 13);
    const run = async (range) => {
      const sums = new Float32Array(range).fill(1);
      await queue.launch(require(pack).churn, { a, sums, tellsPlace }, { range, onTiming });
      require('node:assert').ok(sums.every((sum, i) => Math.abs(sum - 1 - 1 / (1 - a[i])) < 1e-3));
    };
    await new Queue(sycl).prepare(require(pack).churn);
    // Far more than the second that the host waits, and the three trials after it.
    while (tellsPlace ? spent < 4000 : places.at(-1) !== 'opencl') await run(a.length);
    await run(1);
    return places.slice(-2);
  };
  const options = { data: { pack: data, sycl: syclCpu(), tellsPlace }, env: onCpu() };
  expect(inChild(scenario, options).value).toEqual(last);
});

test.each([
  [[5, 5, 20], true, true],
  [[5, 9.5, 20], true, false],
  [[5, 5, 5], false, false],
])(
  'against 10 ms on the host, %j ms with the same bytes (%s) wins: %s',
  async (times, isSame, wins) => {
    const contest = new Contest(async () => {});
    for (let spent = 0; spent <= 1000; spent += 10) {
      expect(contest.wantsTrial(1e6)).toBe(false);
      await contest.hearOfHost(1e6, 10);
    }
    for (const syclMs of [undefined, ...times]) {
      expect([1e6, 1e4].map((items) => contest.wantsTrial(items))).toEqual([true, false]);
      expect(contest.prefersSycl(1e6)).toBe(false);
      await contest.judge(
        syclMs ? Promise.resolve({ hostMs: 10, syclMs, isSame }) : Promise.reject(),
      );
    }
    expect(contest.wantsTrial(1e6)).toBe(false);
    expect([1e6, 1e4].map((items) => contest.prefersSycl(items))).toEqual([wins, false]);
  },
);
