'use strict';

// The ways in which a device holds groups and totals, at sizes and values that the random formulas
// seldom reach.

const { count, from, Int128Array, Queue, Uint128Array } = require('safe-sycl');
const { Random } = require('../../conformance/inputs');
const { syclCpu } = require('../../conformance/sycl-cpu');
const { lists, range } = require('../support');

let queue;
beforeAll(() => {
  queue = new Queue(syclCpu());
});
afterAll(() => queue.dispose());

/** Runs a formula on the device, which must do all of it. */
async function onDevice(call) {
  let devices;
  const onTiming = ({ stages }) => (devices = new Set(stages.map(({ device }) => device)));
  const result = await call({ queue, onTiming });
  expect([...devices]).toEqual([queue.device.id]);
  return result;
}

const ascending = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const sum = (values) => values.reduce((a, b) => a + b);
const least = (values) => values.toSorted(ascending)[0];
const greatest = (values) => values.toSorted(ascending).at(-1);

/** The rows' numbers for each key, in the order of the keys. A key is a list of bigints. */
function groupsOf(keys) {
  const groups = new Map();
  keys.forEach((key, row) => {
    if (!groups.has(String(key))) groups.set(String(key), { key, rows: [] });
    groups.get(String(key)).rows.push(row);
  });
  const compare = (a, b) => a.key.map((x, i) => ascending(x, b.key[i])).find(Boolean) ?? 0;
  return [...groups.values()].sort(compare);
}

const randomBits = (random, bits) =>
  BigInt.asUintN(bits, sum(range(4, (i) => BigInt(random.below(2 ** 32)) << BigInt(32 * i))));

test('groups stay on the device through a stream, as their index grows', async () => {
  const random = new Random('stream');
  const sizes = [3, 20_000, 0, 500, 60_000, 0];
  const batches = sizes.map((rows, i) => ({
    key: BigInt64Array.from(range(rows, () => BigInt(random.below(10 ** (i + 1))) * 7919n - 5n)),
    x: BigInt64Array.from(range(rows, () => BigInt.asIntN(64, randomBits(random, 64)))),
  }));
  const [key, x] = ['key', 'x'].map((name) => batches.flatMap((batch) => [...batch[name]]));
  const totals = (r) => ({
    sum: r.x.sum(),
    most: r.x.max(),
    rest: r.x.sum().sub(count().cast('i128')),
  });
  const got = await onDevice((options) =>
    from(batches.values()).groupBy('key').aggregate(totals, options),
  );
  const groups = groupsOf(key.map((one) => [one]));
  const each = (fold) => groups.map(({ rows }) => fold(rows.map((row) => x[row])));
  expect(lists(got)).toEqual({
    key: groups.map((group) => group.key[0]),
    sum: each(sum),
    most: each(greatest),
    rest: each((values) => sum(values) - BigInt(values.length)),
  });
});

test.each([3, 9000])('keys of five words make up to %i groups, in order', async (spread) => {
  const random = new Random('wide');
  const values = range(spread, () => BigInt.asIntN(128, randomBits(random, 128)));
  const keys = range(30_000, () => [
    BigInt(random.below(2)) << 100n,
    BigInt(random.below(2)) - 1n,
    values[random.below(spread)],
  ]);
  const table = {
    a: Uint128Array.from(keys.map(([a]) => a)),
    b: BigInt64Array.from(keys.map(([, b]) => b)),
    c: Int128Array.from(keys.map(([, , c]) => c)),
  };
  const got = await onDevice((options) =>
    from(table)
      .groupBy('a', 'b', 'c')
      .aggregate(() => ({ n: count() }), options),
  );
  const groups = groupsOf(keys);
  const [a, b, c] = range(3, (i) => groups.map(({ key }) => key[i]));
  expect(lists(got)).toEqual({ a, b, c, n: groups.map(({ rows }) => BigInt(rows.length)) });
});

test.each([
  ['i128', 4, Int128Array, (bits) => bits - 2n ** 62n * (bits % 3n)],
  ['i128', 5000, Int128Array, (bits) => -bits],
  ['u128', 4, Uint128Array, (bits) => bits],
  ['u128', 5000, Uint128Array, (bits) => bits],
])('totals of narrow and wide %s values in %i groups', async (_, spread, Values, valueOf) => {
  const random = new Random('mixed');
  const key = Uint16Array.from(range(20_000, () => random.below(spread)));
  // Some groups have only narrow values, and some have values at the ends of 64 bits.
  const ends = [0n, 2n ** 63n - 1n, 2n ** 63n, 2n ** 64n - 1n];
  const x = Array.from(key, (own) =>
    valueOf(own % 4 === 0 ? ends[random.below(4)] : randomBits(random, [0, 20, 64, 110][own % 4])),
  );
  const totals = (r) => ({ sum: r.x.sum(), least: r.x.min(), most: r.x.max() });
  const got = await onDevice((options) =>
    from({ key, x: Values.from(x) })
      .groupBy('key')
      .aggregate(totals, options),
  );
  const groups = groupsOf(Array.from(key, (own) => [own]));
  const each = (fold) => groups.map(({ rows }) => fold(rows.map((row) => x[row])));
  expect(lists(got)).toMatchObject({ sum: each(sum), least: each(least), most: each(greatest) });
});

test('a group with more totals than fit local memory', async () => {
  const x = Float64Array.from(range(1000));
  const totals = (r) => Object.fromEntries(range(300, (i) => [`x${i}`, r.x.add(i).sum()]));
  const got = await onDevice((options) => from({ x }).aggregate(totals, options));
  expect(Object.values(got)).toEqual(range(300, (i) => 499_500 + 1000 * i));
});

describe('a total of running values', () => {
  const x = Int8Array.from(range(3000, (i) => (i % 2 === 0 ? 100 : -100)));
  const peak = (r) => ({ peak: r.x.cumsum().max(), sum: r.x.cumsum().sum() });

  test('is made on the device', async () => {
    const got = await onDevice((options) => from({ x }).aggregate(peak, options));
    expect(got).toEqual({ peak: 100, sum: 150_000n });
  });

  test('counts each row once if the host must take over for a failure', async () => {
    const batches = [{ x: new Int8Array(70_000) }, { x }, { x: Int8Array.of(90, 90, -1) }];
    const failed = [];
    const onError = ({ index }) => failed.push(index);
    const got = await from(batches).aggregate(peak, { queue, onError });
    expect({ ...got, failed }).toEqual({ peak: 100, sum: 150_179n, failed: [73_001] });
  });
});
