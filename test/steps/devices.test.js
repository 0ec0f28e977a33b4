'use strict';

// Where steps run, and what becomes of their memory.

const { count, from, Queue } = require('safe-sycl');
const { syclCpu } = require('../conformance/sycl-cpu');
const { inChild } = require('../node');
const { FULL } = require('../tier');
const { STEPS, i32 } = require('./support');

const columnsOf = (length) => ({
  key: Int32Array.from({ length }, (_, i) => i % 3),
  v: Int32Array.from({ length }, (_, i) => (i % 1000) + 1),
});
const total = (r) => ({ sum: r.v.sum(), rows: count() });

/** The kinds of stage that each step needs, besides a program. */
const KINDS = {
  join: ['index'],
  'join with asOf': ['sort'],
  distinct: ['index'],
  orderBy: ['sort'],
  'orderBy and limit': ['sort'],
  over: ['index'],
  'over of countDistinct': ['index'],
  allocate: ['index', 'sort'],
};

describe.each(['host:0', syclCpu()])('on %s', (id) => {
  const columns = columnsOf(30_000);
  let queue;
  beforeAll(() => void (queue = new Queue(id, { compileFormulas: false })));
  afterAll(() => queue.dispose());

  describe.each(Object.entries(STEPS))('%s', (name, step) => {
    const onHost = () => step(from(columns)).aggregate(total);

    test('runs there alone, and onTiming hears once of each kind of stage', async () => {
      const [table, onTiming] = [await from(columns).upload(queue), jest.fn()];
      expect(await step(table).aggregate(total, { onTiming })).toEqual(await onHost());
      table.dispose();
      expect(onTiming).toHaveBeenCalledTimes(1);
      const [{ stages }] = onTiming.mock.calls[0];
      const kinds = stages.map(({ kind }) => kind);
      expect(kinds).toEqual(expect.arrayContaining(['program', ...KINDS[name]]));
      expect(stages.map(({ device }) => device)).toEqual([...new Set(kinds)].map(() => id));
      for (const { ms } of stages) expect(ms).toBeGreaterThanOrEqual(0);
    });

    test.each(['table', 'queue'])('is right or refused if its %s is disposed of', async (what) => {
      const own = new Queue(id);
      const owners = { table: await from(columns).upload(own), queue: own };
      const call = step(owners.table).aggregate(total);
      owners[what].dispose();
      const outcome = await call.catch(({ code }) => code);
      expect(['ERR_DISPOSED', await onHost()]).toContainEqual(outcome);
      own.dispose();
    });
  });

  test('a join runs where its other table is', async () => {
    const rates = await from({ key: i32(0, 1, 2), rate: i32(5, 6, 7) }).upload(queue);
    const onTiming = jest.fn();
    const joined = from({ key: i32(2, 2, 0) }).join(rates, { on: 'key' });
    const call = () => joined.aggregate((r) => ({ sum: r.rate.sum() }), { onTiming });
    expect(await call()).toEqual({ sum: 19n });
    expect(onTiming.mock.calls[0][0].stages).toContainEqual(
      expect.objectContaining({ kind: 'index', device: id }),
    );
    rates.dispose();
    await expect(call()).rejects.toMatchObject({ code: 'ERR_DISPOSED' });
  });
});

/** Runs a scenario with the exports of support.js, on a device of 64 MiB. */
function onSmallDevice(id, scenario) {
  const env = {
    SAFE_SYCL_DEVICE: id,
    SAFE_SYCL_MEMORY: 2 ** 26,
    CL_CONFIG_CPU_FORCE_GLOBAL_MEM_SIZE: '64MB',
  };
  return inChild(scenario, { tools: './test/steps/support', env }).value;
}

describe.each(FULL ? ['host:0', syclCpu()] : ['host:0'])('with little memory on %s', (id) => {
  test('a step that must hold an endless stream runs out, closes it, and leaves the queue working', () => {
    const outcomes = onSmallDevice(id, async ({ STEPS, counted, i32 }) => {
      const { from } = require('safe-sycl');
      const steps = {
        ...{ distinct: STEPS.distinct, orderBy: STEPS.orderBy, over: STEPS.over },
        allocate: STEPS.allocate,
        other: (table) => from({ v: i32(1) }).join(table, { on: 'v' }),
      };
      const outcomes = {};
      for (const [name, step] of Object.entries(steps)) {
        let closed = 0;
        // This is ten times the device's memory, so that a step that heeds no limit still ends.
        function* batches() {
          const [key, v] = [new Int32Array(2 ** 20), new Int32Array(2 ** 20).map((_, i) => i + 1)];
          try {
            for (let i = 0; i < 80; i++) yield { key: key.fill(i), v };
          } finally {
            closed++;
          }
        }
        const totals = (r) => ({ v: r.v.sum(), key: r.key.sum() });
        const { code } = await step(from(batches()))
          .aggregate(totals)
          .catch((error) => error);
        const { rows } = await step(from({ key: i32(0), v: i32(1) })).aggregate(counted);
        outcomes[name] = `${code} ${closed} ${rows}`;
      }
      return outcomes;
    });
    const names = ['distinct', 'orderBy', 'over', 'allocate', 'other'];
    expect(outcomes).toEqual(Object.fromEntries(names.map((x) => [x, 'ERR_OUT_OF_MEMORY 1 1'])));
  });

  test('steps that need few rows take a stream that is larger than the memory', () => {
    const outcomes = onSmallDevice(id, async ({ STEPS }) => {
      const { count, from } = require('safe-sycl');
      function* batches() {
        const [key, v] = [new Int32Array(2 ** 18), new Int32Array(2 ** 18)];
        for (let i = 1; i <= 64; i++) yield { key, v: v.fill(i) };
      }
      const outcomes = [];
      for (const name of ['orderBy and limit', 'distinct', 'join']) {
        const totals = (r) => ({ least: r.v.min(), values: r.v.countDistinct(), rows: count() });
        outcomes.push(Object.values(await STEPS[name](from(batches())).aggregate(totals)).join());
      }
      return outcomes;
    });
    expect(outcomes).toEqual(['64,1,2', '1,64,64', `1,64,${2 ** 24}`]);
  });

  test('a call gives its memory back when it ends, however it ends', () => {
    const leaking = onSmallDevice(id, async ({ STEPS }) => {
      const { defaultQueue, from } = require('safe-sycl');
      const length = 2 ** 18;
      const key = new Int32Array(length).map((_, i) => i % 3);
      const table = from({ key, v: key.map((_, i) => i + 1) });
      const endings = {
        result: (steps) => steps.aggregate((r) => ({ sum: r.v.sum() })),
        failure: (steps) => steps.aggregate((r) => ({ sum: r.v.div(r.v.sub(r.v)).sum() })),
        signal(steps) {
          const controller = new AbortController();
          const options = { signal: controller.signal, onError: () => controller.abort() };
          return steps.aggregate((r) => ({ sum: r.v.div(r.v.sub(r.v)).sum() }), options);
        },
      };
      const leaking = [];
      for (const [name, step] of Object.entries(STEPS)) {
        for (const [ending, call] of Object.entries(endings)) {
          await call(step(table)).catch(() => {});
          // No finalizer has had time to run, and one column of the table would not fit beside this.
          try {
            const queue = defaultQueue();
            queue.alloc('u8', queue.device.memoryBytes - 2 * length).dispose();
          } catch {
            leaking.push(`${name} after a ${ending}`);
          }
        }
      }
      return leaking;
    });
    expect(leaking).toEqual([]);
  });
});
