'use strict';

const { Decimal, Float64, Int32, Int64, Uint64 } = require('apache-arrow');
const safe = require('safe-sycl');
const ops = require('safe-sycl/arrow');
const { Random } = require('../conformance/inputs');
const { divide } = require('../conformance/model/exact');
const { chunked, nameOf, read, readSound, scattered } = require('./vectors');

const { column, decimal } = safe;

/** An unscaled value as the text of a decimal. */
function text(unscaled, scale) {
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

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
    expect(await ops.sum(vector(a))).toBe(
      text(
        sorted.reduce((x, y) => x + y),
        4,
      ),
    );
    expect(await ops.min(vector(a))).toBe(text(sorted[0], 4));
    expect(await ops.max(vector(a))).toBe(text(sorted.at(-1), 4));
  }
});

test.each([
  ['add', 1],
  ['sub', '0.005'],
  ['mul', 2],
  ['mod', '0.3'],
])("%s has the main API's rules", async (name, scalar) => {
  const [prices, vector] = [column(['19.99', '-999.99'], decimal(5, 2)), cents([1999n, -99999n])];
  const [{ type, unscaled }, result] = [
    await safe[name](prices, scalar),
    await ops[name](vector, scalar),
  ];
  expect(result.type).toMatchObject({ precision: type.precision, scale: type.scale });
  expect(read(result)).toEqual([...unscaled]);
});

test('19.99 times 2 is 39.98, and a bigint, which could be meant as unscaled, is refused', async () => {
  expect(await ops.sum(await ops.mul(cents([1999n]), 2))).toBe('39.98');
  await expect(ops.mul(cents([1999n]), 2n)).rejects.toThrow('could be meant as unscaled');
});

test('a total can be made into a column again', async () => {
  const total = await ops.sum(cents([1999n, 1n]));
  expect([...column([total], decimal(9, 2))]).toEqual(['20.00']);
});

test('only the total must fit, in 38 digits or those of `type`', async () => {
  expect(await ops.sum(cents([99999n, 1n]))).toBe('1000.00');
  expect(await ops.sum(widest([TOP, TOP], [-TOP]))).toBe(text(TOP, 2));
  expect(await ops.sum(cents([99999n, 1n], [-1n]), { type: new Decimal(2, 5) })).toBe('999.99');
  expect(await ops.sum(cents([99999n, 1n]), { type: decimal(6, 2) })).toBe('1000.00');
});

test.each([
  [
    'Overflow detected in decimal(38, 2) addition',
    'OverflowError',
    2,
    () => ops.add(widest([1n], [null, TOP]), '0.01'),
  ],
  [
    'Underflow detected in decimal(38, 2) subtraction',
    'UnderflowError',
    0,
    () => ops.sub(widest([-TOP]), 1),
  ],
  [
    'Overflow detected in decimal(5, 2) sum',
    'OverflowError',
    -1,
    () => ops.sum(cents([99999n], [1n]), { type: new Decimal(2, 5) }),
  ],
  [
    'Underflow detected in decimal(38, 2) sum',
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
    expect(await ops.sum(x)).toBe(text(total(a), 2));
    expect(await ops.dot(x, y)).toBe(text(total(zip((p, q) => p * q)), 5));
    expect(await ops.mean(x, to(5))).toBe(
      text(halfToEven(1000n * total(a), BigInt(present.length)), 5),
    );
    expect([await ops.min(x), await ops.max(x)]).toEqual([
      text(present[0], 2),
      text(present.at(-1), 2),
    ]);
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
  expect(await ops.sum(square)).toBe(String(2n ** 126n + 25n));
  const root = await ops.cast(await ops.div(square, large, to(0)), 'i64');
  expect(readSound(root)).toEqual(read(large));
  await expect(ops.mul(square, 2)).rejects.toMatchObject({ name: 'OverflowError', index: 0 });
});

test('a Decimal256 of more than 38 digits fails at its row, if the row is read', async () => {
  const v = chunked(new Decimal(2, 60, 256), [TOP, null], [-TOP, 2n ** 128n, -TOP - 1n]);
  expect(await ops.sum(v.slice(0, 3))).toBe('0.00');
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

test('a result of 128 bits is a decimal, which must fit 38 digits', async () => {
  const large = chunked(new Uint64(), [2n ** 63n, 2n ** 64n - 1n]);
  expect(readSound(await ops.cast(large, 'i128'))).toEqual(read(large));
  expect(readSound(await ops.widening.mul(large, 4))).toEqual([2n ** 65n, 2n ** 66n - 4n]);
  await expect(ops.widening.mul(large, large)).rejects.toMatchObject({
    kind: 'overflow',
    index: 1,
  });
});

const one = cents([1n]);
test.each([
  ["right must be a string such as '0.05'", () => ops.add(one, 0.5)],
  ['bounds are for integers and floats', () => ops.add(one, one, { bounds: [0, 9] })],
  ['must be from 1 to 38', () => ops.sum(chunked(new Decimal(2, 39), [1n]))],
  ['must be a decimal type of scale 2', () => ops.sum(one, { type: new Decimal(3, 9) })],
  ['wrapping.add: decimal(5, 2) is not supported', () => ops.wrapping.add(one, one)],
  ['sqrt: decimal(5, 2) is not supported', () => ops.sqrt(one)],
  ['a scale must be from 0 to 38', () => ops.mul(chunked(new Decimal(-2, 5), [1n]), 2)],
  ['at most 38 digits', () => ops.cast(one, new Decimal(2, 50, 256))],
  ['{ scale, rounding }', () => ops.mean(one)],
  ['{ scale, rounding }', () => ops.div(one, one)],
  ['cast', () => ops.mul(one, chunked(new Float64(), [1]))],
])('refuses: %s', async (text, call) => {
  await expect(call()).rejects.toMatchObject({ message: expect.stringContaining(text) });
});
