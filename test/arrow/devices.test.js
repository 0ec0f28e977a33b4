'use strict';

// Operations on integers and floats, and the sums of Decimal128, run on any device.

const arrow = require('apache-arrow');
const { devices, Queue } = require('safe-sycl');
const ops = require('safe-sycl/arrow');
const { Random } = require('../conformance/inputs');
const { chunked, readSound, scattered } = require('./vectors');

const random = new Random('devices');
const list = () =>
  Array.from({ length: 900 }, () => (random.below(5) ? BigInt(random.below(200) - 100) : null));
const [a, b] = [list(), list()];
const zip = (f) => a.map((p, i) => (p === null || b[i] === null ? null : f(p, b[i])));
const each = (f) => a.map((p) => (p === null ? null : f(p)));
const total = (values) => values.reduce((sum, p) => sum + (p ?? 0n), 0n);
const fits = (n) => n === BigInt.asIntN(8, n);
const pair = (type) => [a, b].map((values) => scattered(random, type, values));

describe.each(devices().map(({ id }) => id))('%s', (id) => {
  const options = {};
  beforeAll(() => {
    options.queue = new Queue(id);
  });
  afterAll(() => options.queue.dispose());
  const [x, y] = pair(new arrow.Int8());

  test('element-wise, with each policy', async () => {
    const sums = zip((p, q) => p + q);
    const index = sums.findIndex((n) => n !== null && !fits(n));
    await expect(ops.add(x, y, options)).rejects.toMatchObject({
      index,
      operands: [Number(a[index]), Number(b[index])],
    });
    expect(readSound(await ops.widening.add(x, y, options))).toEqual(sums);
    expect(readSound(await ops.checked.add(x, y, options))).toEqual(
      zip((p, q) => (fits(p + q) ? p + q : null)),
    );
    const { values, overflowed } = await ops.overflowing.add(x, y, options);
    expect(readSound(values)).toEqual(zip((p, q) => BigInt.asIntN(8, p + q)));
    expect(readSound(overflowed)).toEqual(zip((p, q) => !fits(p + q)));
    expect(await ops.checkBounds(x, [-100, 100], options)).toBe(x);
  });

  test('floats, predicates and running sums', async () => {
    const floats = await ops.cast(x, 'f32', options);
    expect(readSound(await ops.signbit(floats, options))).toEqual(each((p) => p < 0n));
    expect(await ops.sum(floats, options)).toBe(Number(total(a)));
    let sum = 0n;
    expect(readSound(await ops.cumsum(await ops.cast(x, 'i32', options), options))).toEqual(
      each((p) => (sum += p)),
    );
  });

  test('reductions', async () => {
    const present = a.filter((p) => p !== null).map(Number);
    expect(await ops.dot(x, y, options)).toBe(total(zip((p, q) => p * q)));
    expect(await ops.min(x, options)).toBe(Math.min(...present));
    expect(await ops.mean(x, options)).toBe(Number(total(a)) / present.length);
    expect(await ops.sum(chunked(x.type, []), options)).toBe(0n);
  });

  test('Decimal128', async () => {
    const [p, q] = pair(new arrow.Decimal(2, 5));
    expect(readSound(await ops.sub(p, q, options))).toEqual(zip((m, n) => m - n));
    expect(await ops.sum(p, options)).toBe((Number(total(a)) / 100).toFixed(2));
    expect(await ops.max(p, options)).toBe((Number(await ops.max(x)) / 100).toFixed(2));
  });
});
