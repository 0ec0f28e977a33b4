'use strict';

const { Decimal, Int64, makeData, Vector } = require('apache-arrow');
const ops = require('safe-sycl/arrow');
const { chunked, read, scattered, seeded } = require('./vectors');

const cents = (...lists) => chunked(new Decimal(2, 5), ...lists);
const TOP = 10n ** 38n - 1n;
const widest = (...lists) => chunked(new Decimal(2, 38), ...lists);

test('add, sub, sum, min and max agree with BigInt', async () => {
  const random = seeded(38);
  const value = () => BigInt(random(2001) - 1000) * 10n ** 32n + BigInt(random(1e9));
  const vector = (values) => scattered(random, new Decimal(4, 38), values);
  for (let round = 0; round < 10; round++) {
    const [a, b] = [0, 1].map(() => Array.from({ length: 90 }, () => (random(4) ? value() : null)));
    const zip = (f) => a.map((x, i) => (x === null || b[i] === null ? null : f(x, b[i])));
    const sorted = a.filter((x) => x !== null).sort((x, y) => Number(x - y));
    expect(read(await ops.add(vector(a), vector(b)))).toEqual(zip((x, y) => x + y));
    expect(read(await ops.sub(vector(a), vector(b)))).toEqual(zip((x, y) => x - y));
    expect(await ops.sum(vector(a))).toBe(sorted.reduce((x, y) => x + y));
    expect(await ops.min(vector(a))).toBe(sorted[0]);
    expect(await ops.max(vector(a))).toBe(sorted.at(-1));
  }
});

test('the result has the greater precision', async () => {
  const result = await ops.add(cents([99999n]), chunked(new Decimal(2, 6), [1n]));
  expect(result.type).toMatchObject({ precision: 6, scale: 2 });
  expect(read(result)).toEqual([100000n]);
});

test('a scalar is an unscaled bigint, on either side', async () => {
  expect(read(await ops.add(cents([99998n, null]), 1n))).toEqual([99999n, null]);
  expect(read(await ops.sub(-1n, cents([99998n])))).toEqual([-99999n]);
});

test('only the total must fit, and `type` gives it more digits', async () => {
  expect(await ops.sum(cents([99999n, 1n], [-1n]))).toBe(99999n);
  expect(await ops.sum(cents([99999n, 1n]), { type: new Decimal(2, 6) })).toBe(100000n);
});

test.each([
  [
    'Overflow detected in Decimal128(5, 2) addition',
    'OverflowError',
    2,
    () => ops.add(cents([1n], [null, 99999n]), 1n),
  ],
  [
    'Underflow detected in Decimal128(5, 2) subtraction',
    'UnderflowError',
    0,
    () => ops.sub(cents([-99999n]), 1n),
  ],
  [
    'Overflow detected in Decimal128(38, 2) addition',
    'OverflowError',
    0,
    () => ops.add(widest([TOP]), TOP),
  ],
  [
    'Decimal128(5, 2) value out of range',
    'DomainError',
    1,
    () => ops.sub(cents([0n], [100000n]), 1n),
  ],
  [
    'Overflow detected in Decimal128(5, 2) sum',
    'OverflowError',
    -1,
    () => ops.sum(cents([99999n], [1n])),
  ],
  [
    'Underflow detected in Decimal128(38, 2) sum',
    'UnderflowError',
    -1,
    () => ops.sum(widest([-TOP, -TOP])),
  ],
])('%s', async (expression, name, index, call) => {
  await expect(call()).rejects.toMatchObject({ expression, name, index, file: __filename });
});

const one = cents([1n]);
const data = new Uint32Array(8);
const wide = new Vector([makeData({ type: new Decimal(2, 50, 256), length: 1, data })]);
test.each([
  [
    'scales differ (left Decimal128(5, 2), right Decimal128(5, 3))',
    () => ops.add(one, chunked(new Decimal(3, 5), [1n])),
  ],
  [
    'types differ (left Int64, right Decimal128(5, 2))',
    () => ops.add(chunked(new Int64(), [1n]), one),
  ],
  ['right must be a bigint', () => ops.add(one, 1)],
  ['too many digits', () => ops.add(one, 100000n)],
  ['decimals take no bounds', () => ops.add(one, one, { bounds: [0, 9] })],
  ['must be from 1 to 38', () => ops.sum(chunked(new Decimal(2, 39), [1n]))],
  ['must be a Decimal128 of scale 2', () => ops.sum(one, { type: new Decimal(3, 9) })],
  ['sum: the operand is Decimal256(50, 2)', () => ops.sum(wide)],
  ['mul: left is Decimal128(5, 2)', () => ops.mul(one, one)],
  ['wrapping.add: left is Decimal128(5, 2)', () => ops.wrapping.add(one, one)],
  ['dot: left is Decimal128(5, 2)', () => ops.dot(one, one)],
  ['mean: the operand is Decimal128(5, 2)', () => ops.mean(one)],
  ['cumsum: the operand is Decimal128(5, 2)', () => ops.cumsum(one)],
  ['cast: the operand is Decimal128(5, 2)', () => ops.cast(one, 'i64')],
])('refuses: %s', async (text, call) => {
  await expect(call()).rejects.toMatchObject({ message: expect.stringContaining(text) });
});
