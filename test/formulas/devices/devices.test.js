'use strict';

// What the random formulas are too small to show of a device other than the host.

const { count, from, Queue } = require('safe-sycl');
const { syclCpu } = require('../../conformance/sycl-cpu');
const { inChild } = require('../../node');
const { fullTest } = require('../../tier');
const { failureOf } = require('../../failure');
const { lists } = require('../support');

let queue;
beforeAll(() => {
  queue = new Queue(syclCpu());
});
afterAll(() => queue.dispose());

test.each([
  ['a filter', (table) => table.filter((r) => r.a.cast('i8').gt(0))],
  ['a key', (table) => table.groupBy((r) => ({ key: r.a.cast('i8') }))],
])('one value among many that fails a cast in %s is found', async (_, use) => {
  const a = new Int32Array(100_000).fill(127).fill(128, 50_001, 50_002);
  const call = () => use(from({ a })).aggregate(() => ({ rows: count() }), { queue });
  expect(await failureOf(call)).toMatchObject({ name: 'DomainError', index: 50_001 });
});

test('a condition that is used twice is taken once', async () => {
  const doubled = (r) => {
    let condition = r.a.gt(99);
    for (let i = 0; i < 60; i++) condition = condition.and(condition);
    return condition;
  };
  const table = from({ a: Int32Array.from({ length: 1000 }, (_, i) => i) }).filter(doubled);
  expect(await table.aggregate(() => ({ rows: count() }), { queue })).toEqual({ rows: 900n });
});

test('a device array in any batch of a list says where the formula runs', async () => {
  const batches = [{ a: Int32Array.of(1, 2) }, { a: await queue.upload(Int32Array.of(3)) }];
  expect(lists(await from(batches).select((r) => ({ x: r.a.mul(2) })))).toEqual({ x: [2, 4, 6] });
});

fullTest('a table that exceeds the device is sent in pieces', () => {
  const scenario = async ({ from, Queue }, id) => {
    const small = new Queue(id);
    const rows = small.device.memoryBytes / 8 + 1000;
    const a = new BigInt64Array(rows).fill(3n);
    const total = () => from({ a }).aggregate((r) => ({ x: r.a.mul(2).sum() }), { queue: small });
    const { x } = await total();
    a[rows - 7] = 2n ** 62n;
    const { index } = await total().catch((error) => error);
    return { each: Number(x) / rows, fromTheEnd: rows - index };
  };
  const env = { SAFE_SYCL_COPY_HOST_ARRAYS: '1', CL_CONFIG_CPU_FORCE_GLOBAL_MEM_SIZE: '64MB' };
  expect(inChild(scenario, { data: syclCpu(), env }).value).toEqual({ each: 6, fromTheEnd: 7 });
});

test('two keys that are far apart take little memory', () => {
  const scenario = async ({ from, Queue }, id) => {
    const key = new Int32Array(2 ** 20).fill(15_000_000, 2 ** 19);
    const { total } = await from({ key })
      .groupBy('key')
      .aggregate((r) => ({ total: r.key.div(15_000_000).sum() }), { queue: new Queue(id) });
    return [...total].map(Number);
  };
  const env = { SAFE_SYCL_MEMORY: '200000000' };
  expect(inChild(scenario, { data: syclCpu(), env }).value).toEqual([0, 2 ** 19]);
});
