'use strict';

// A sum or a mean of floats within a group is the exact result, rounded once.

const { from, Queue } = require('safe-sycl');
const { pack } = require('../conformance/arrays');
const { Random } = require('../conformance/inputs');
const { syclCpu } = require('../conformance/sycl-cpu');
const { failureOf } = require('../failure');
const { inChild } = require('../node');
const { totalOf } = require('./model/totals');
const { TYPES } = require('./model/types');
const { lists, range } = require('./support');

const MAX = Number.MAX_VALUE;
const sumAndMean = (r) => ({ sum: r.x.sum(), mean: r.x.mean() });

/** Rows of `[group, value]` as a table. */
const tableOf = (name, rows) => ({
  g: Int32Array.from(rows, ([g]) => g),
  x: pack(
    name,
    rows.map(([, x]) => x),
  ),
});
const rowsOf = (groups) => groups.flatMap((values, g) => values.map((x) => [g, x]));

function model(name, groups) {
  const type = TYPES[name];
  const each = (op, result) =>
    groups.map((values) => totalOf({ op, args: [{ type }], type: result }, values));
  return { g: groups.map((_, g) => g), sum: each('sum', type), mean: each('mean', TYPES.f64) };
}

/** Each draws the values of one group. None can overflow. */
const KINDS = {
  'of any size': (random, type) =>
    range(1 + random.below(30), () => type.round(random.value(type.name) / 64)),
  'of one size': (random, type) =>
    range(1 + random.below(6), () => type.round(Number(random.bits(53)) / 2 ** 52 - 0.5)),
  'that nearly cancel': (random, type) => {
    const size = random.value(type.name) / 64;
    const smaller = (steps) => type.round(size / 1.5 ** random.below(steps));
    const large = range(10, () => smaller(200));
    return [...large, ...large.map((x) => -x), ...range(random.below(9), () => smaller(400))];
  },
  // The sum is halfway between two floats, or just off that, by a part that may be far smaller.
  'whose sum is near a tie': (random, type) => {
    const scale = random.pick([1, -1]) * 2 ** random.below(60);
    const half = 2 ** -type.precision;
    const nudge = random.pick([0, 1, -1]) * half * 2 ** -(1 + random.below(100));
    const zeros = range(random.pick([0, 1, 5]), () => 0);
    const values = [1 + 2 * half * random.below(4), random.pick([half, -half / 2]), nudge];
    return [...values.map((x) => x * scale), ...zeros];
  },
  'that are subnormal': (random, type) =>
    range(1 + random.below(6), () => type.tiny * (random.below(9) - 4)),
};

describe.each(['host:0', syclCpu()])('on %s', (device) => {
  let queue;
  beforeAll(() => {
    queue = new Queue(device);
  });
  afterAll(() => queue.dispose());

  const totals = async (source, make = sumAndMean) =>
    lists(await from(source).groupBy('g').aggregate(make, { queue }));

  test('a small value survives among large ones that cancel', async () => {
    const table = tableOf('f64', rowsOf([[1e40, 1e20, 1, -1e40, -1e20]]));
    expect(await totals(table)).toEqual({ g: [0], sum: [1], mean: [0.2] });
  });

  describe.each(['f32', 'f64'])('%s', (name) => {
    test.each(Object.keys(KINDS))('values %s, in a table and in a stream', async (kind) => {
      const random = new Random(`${name} ${kind}`);
      const groups = range(300, () => KINDS[kind](random, TYPES[name]));
      const rows = random.shuffle(rowsOf(groups));
      const wanted = model(name, groups);
      expect(await totals(tableOf(name, rows))).toEqual(wanted);
      const batches = range(3, (i) =>
        tableOf(
          name,
          rows.filter((_row, at) => at % 3 === i),
        ),
      );
      expect(await totals(batches.values())).toEqual(wanted);
    });
  });

  test('only the final sum must fit, and a mean always does', async () => {
    const passing = [
      [MAX, MAX, Number.MIN_VALUE, -MAX, -MAX],
      [MAX, 2 ** 969, 2 ** 969, -1],
      [...Array(5000).fill(MAX), 3, ...Array(5000).fill(-MAX)],
    ];
    expect(await totals(tableOf('f64', rowsOf(passing)))).toEqual(model('f64', passing));

    const beyond = tableOf('f64', rowsOf([[1], [-MAX, -(2 ** 969), -(2 ** 969)], [MAX, MAX]]));
    expect(await failureOf(() => totals(beyond))).toMatchObject({
      name: 'UnderflowError',
      group: { g: 1 },
    });
    const { mean } = await totals(beyond, (r) => ({ mean: r.x.mean() }));
    expect(mean).toEqual([1, -(2 ** 1023 / 3) * 2, MAX]);
  });

  test('a long group whose sum never fits two doubles', async () => {
    // Each value has 53 bits set, at the top of a run of 64 exponents, so that the sums carry.
    const sizes = [2 ** 511, 2 ** 255, 2 ** 63, 2 ** -129].map((unit) => (2 ** 53 - 1) * unit);
    const values = range(60_000, (i) => sizes[i % 4]);
    const cancelled = [...values, ...values.filter((x) => x !== sizes[3]).map((x) => -x)];
    const groups = [values, cancelled];
    expect(await totals(tableOf('f64', rowsOf(groups)))).toEqual(model('f64', groups));
  });
});

test('threads that share the groups give the same totals', () => {
  const scenario = async ({ from }) => {
    const terms = [1e40, 1e20, 1, -1e40, -1e20];
    // Each fifth of the rows holds one term of every group, so that different threads add them.
    const groups = 100_000;
    const g = new Int32Array(5 * groups).map((_, i) => i % groups);
    const x = Float64Array.from(g, (own, i) => terms[Math.floor(i / groups)] * (own + 1));
    const { sum } = await from({ g, x })
      .groupBy('g')
      .aggregate((r) => ({ sum: r.x.sum() }));
    return [sum.length, sum.findIndex((total, i) => total !== i + 1)];
  };
  expect(inChild(scenario, { env: { SAFE_SYCL_THREADS: '5' } }).value).toEqual([100_000, -1]);
});

test('a million groups of values that are far apart take little memory', () => {
  const scenario = async ({ from }) => {
    const terms = [1e300, 1, 1e-300, -1e300, -1];
    const g = new Int32Array(5e6).map((_, i) => i / 5);
    const x = new Float64Array(5e6).map((_, i) => terms[i % 5]);
    const { sum } = await from({ g, x })
      .groupBy('g')
      .aggregate((r) => ({ sum: r.x.sum() }));
    return [sum.length, sum.every((total) => total === 1e-300)];
  };
  // A fixed-point number wide enough for those values would take 270 bytes for each group.
  const env = { SAFE_SYCL_MEMORY: '200000000', SAFE_SYCL_THREADS: '2' };
  expect(inChild(scenario, { env }).value).toEqual([1e6, true]);
});
