'use strict';

const { Decimal, Float64, Int32, Int64 } = require('apache-arrow');
const { decimal } = require('safe-sycl');
const ops = require('safe-sycl/arrow');
const { Random } = require('../conformance/inputs');
const { divide } = require('../conformance/model/exact');
const { chunked, nameOf, read, readSound, scattered } = require('./vectors');

const cents = (...lists) => chunked(new Decimal(2, 5), ...lists);
const TOP = 10n ** 38n - 1n;
const widest = (...lists) => chunked(new Decimal(2, 38), ...lists);

test('add, sub, sum, min and max agree with BigInt', async () => {
  const random = new Random('38 digits');
  const value = () => BigInt(random.below(2001) - 1000) * 10n ** 32n + BigInt(random.below(1e9));
  const vector = (values) => scattered(random, new Decimal(4, 38), values);
  for (let round = 0; round < 10; round++) {
    const [a, b] = [0, 1].map(() =>
      Array.from({ length: 90 }, () => (random.below(4) ? value() : null)),
    );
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

test('only the total must fit, in 38 digits or those of `type`', async () => {
  expect(await ops.sum(cents([99999n, 1n]))).toBe(100000n);
  expect(await ops.sum(widest([TOP, TOP], [-TOP]))).toBe(TOP);
  expect(await ops.sum(cents([99999n, 1n], [-1n]), { type: new Decimal(2, 5) })).toBe(99999n);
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
    () => ops.sum(cents([99999n], [1n]), { type: new Decimal(2, 5) }),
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

const halfToEven = (n, d) => divide(n, d, 'half_to_even');
const to = (scale) => ({ scale, rounding: 'half_to_even' });

describe.each([
  [32, 128],
  [64, 32],
  [128, 64],
  [128, 128],
  [256, 256],
])('a Decimal%i of scale 2 and a Decimal%i of scale 3', (left, right) => {
  const random = new Random(`${left} ${right}`);
  const value = () => (random.below(6) ? BigInt(2 * random.below(1e8) - 1e8 + 1) : null);
  const [a, b] = [0, 1].map(() => Array.from({ length: 700 }, value));
  const x = scattered(random, new Decimal(2, 9, left), a);
  const y = scattered(random, new Decimal(3, 9, right), b);
  const zip = (f) => a.map((p, i) => (p === null || b[i] === null ? null : f(p, b[i])));
  const each = (f) => a.map((p) => (p === null ? null : f(p)));
  const total = (list) => list.reduce((sum, p) => sum + (p ?? 0n), 0n);

  test.each([
    ['add', 3, () => ops.add(x, y), zip((p, q) => 10n * p + q)],
    ['sub', 3, () => ops.sub(x, y), zip((p, q) => 10n * p - q)],
    ['mul', 5, () => ops.mul(x, y), zip((p, q) => p * q)],
    ['rounded mul', 2, () => ops.mul(x, y, to(2)), zip((p, q) => halfToEven(p * q, 1000n))],
    ['div', 4, () => ops.div(x, y, to(4)), zip((p, q) => halfToEven(p * 100_000n, q))],
    ['mulDiv', 2, () => ops.mulDiv(x, '1.5', y, to(2)), zip((p, q) => halfToEven(p * 1500n, q))],
    ['mod', 3, () => ops.mod(x, y), zip((p, q) => (10n * p) % q)],
    ['neg', 2, () => ops.neg(x), each((p) => -p)],
    ['round', 1, () => ops.round(x, 1, 'half_to_even'), each((p) => halfToEven(p, 10n))],
    ['a string', 3, () => ops.sub('0.125', x), each((p) => 125n - 10n * p)],
    ['an unscaled bigint', 4, () => ops.mul(x, 119n), each((p) => 119n * p)],
    ['a whole number', 2, () => ops.mul(x, 3), each((p) => 3n * p)],
    ['cast', 6, () => ops.cast(x, new Decimal(6, 20)), each((p) => 10_000n * p)],
    ['cumsum', 2, () => ops.cumsum(x), a.map((p, i) => p && total(a.slice(0, i + 1)))],
  ])('%s', async (_, scale, call, expected) => {
    const result = await call();
    expect(result.type).toMatchObject({ scale, bitWidth: 128 });
    expect(readSound(result)).toEqual(expected);
  });

  test('comparisons and reductions', async () => {
    const present = a.filter((p) => p !== null).sort((p, q) => Number(p - q));
    expect(readSound(await ops.lt(x, y))).toEqual(zip((p, q) => 10n * p < q));
    expect(await ops.sum(x)).toBe(total(a));
    expect(await ops.dot(x, y)).toBe(total(zip((p, q) => p * q)));
    expect(await ops.mean(x, to(5))).toBe(halfToEven(1000n * total(a), BigInt(present.length)));
    expect([await ops.min(x), await ops.max(x)]).toEqual([present[0], present.at(-1)]);
  });
});

test('a decimal is cast to and from integers and floats', async () => {
  const price = cents([1999n, null], [-250n]);
  expect(readSound(await ops.cast(price, 'f64'))).toEqual([19.99, null, -2.5]);
  expect(readSound(await ops.cast(price, new Int32(), { rounding: 'floor' }))).toEqual([
    19n,
    null,
    -3n,
  ]);
  await expect(ops.cast(price, 'i64')).rejects.toMatchObject({ name: 'DomainError', index: 0 });
  const exact = await ops.cast(chunked(new Float64(), [0.25, null]), decimal(4, 2));
  expect([nameOf(exact.type), ...readSound(exact)]).toEqual(['Decimal128(4, 2)', 25n, null]);
});

test('an integer vector is a decimal of scale 0', async () => {
  expect(readSound(await ops.add(chunked(new Int64(), [7n]), cents([1n])))).toEqual([701n]);
});

test('the result of widening can be used again', async () => {
  const large = chunked(new Int64(), [-(2n ** 63n), null], [5n]);
  const square = await ops.widening.mul(large, large);
  expect(readSound(square)).toEqual([2n ** 126n, null, 25n]);
  expect(await ops.sum(square)).toBe(2n ** 126n + 25n);
  const root = await ops.cast(await ops.div(square, large, to(0)), 'i64');
  expect(readSound(root)).toEqual(read(large));
  await expect(ops.mul(square, 2)).rejects.toMatchObject({ name: 'OverflowError', index: 0 });
});

test('a Decimal256 of more than 38 digits fails at its row, if the row is read', async () => {
  const v = chunked(new Decimal(2, 60, 256), [TOP, null], [-TOP, 2n ** 128n, -TOP - 1n]);
  expect(await ops.sum(v.slice(0, 3))).toBe(0n);
  await expect(ops.sum(v)).rejects.toMatchObject({
    name: 'OverflowError',
    index: 3,
    file: __filename,
  });
  const early = ops.from({ v }).filter(() => ops.rowIndex().lt(3));
  expect(await early.aggregate((r) => ({ sum: r.v.sum() }))).toEqual({ sum: '0.00' });
});

test('a result never breaks its precision, though an operand does', async () => {
  await expect(ops.neg(cents([1n, 100000n]))).rejects.toMatchObject({ index: 1 });
  const copy = ops.from({ v: cents([1n, 100000n]) }).select((r) => r);
  await expect(copy).rejects.toMatchObject({ name: 'OverflowError', index: 1 });
});

test('a negative scale is added and summed as it stands', async () => {
  const hundreds = chunked(new Decimal(-2, 5), [3n, 4n]);
  expect(read(await ops.add(hundreds, 1n))).toEqual([4n, 5n]);
  expect(await ops.sum(hundreds)).toBe(7n);
});

const one = cents([1n]);
test.each([
  ['right must be a bigint', () => ops.add(one, 1)],
  ['too many digits', () => ops.add(one, 100000n)],
  ['decimals take no bounds', () => ops.add(one, one, { bounds: [0, 9] })],
  ['must be from 1 to 38', () => ops.sum(chunked(new Decimal(2, 39), [1n]))],
  ['must be a Decimal128 of scale 2', () => ops.sum(one, { type: new Decimal(3, 9) })],
  ['wrapping.add: left is Decimal128(5, 2)', () => ops.wrapping.add(one, one)],
  ['sqrt: the operand is Decimal128(5, 2)', () => ops.sqrt(one)],
  ['a scale must be from 0 to 38', () => ops.mul(chunked(new Decimal(-2, 5), [1n]), 2)],
  ['at most 38 digits', () => ops.cast(one, new Decimal(2, 50, 256))],
  ['{ scale, rounding }', () => ops.mean(one)],
  ['{ scale, rounding }', () => ops.div(one, one)],
  ['cast', () => ops.mul(one, chunked(new Float64(), [1]))],
])('refuses: %s', async (text, call) => {
  await expect(call()).rejects.toMatchObject({ message: expect.stringContaining(text) });
});
