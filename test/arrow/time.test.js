'use strict';

const arrow = require('apache-arrow');
const ops = require('safe-sycl/arrow');
const { Random } = require('../conformance/inputs');
const { chunked, readSound, readTable, scattered } = require('./vectors');

const NANOSECONDS = {
  Second: 10n ** 9n,
  Millisecond: 10n ** 6n,
  Microsecond: 1000n,
  Nanosecond: 1n,
};
const UNITS = Object.keys(NANOSECONDS);
const MAX = 2n ** 63n - 1n;
const of = (name, ...values) => chunked(new arrow[name](), values);
const shown = async (promise) => {
  const vector = await promise;
  return [String(vector.type), ...readSound(vector)];
};
const formula = async (columns, f) =>
  (await ops.from(columns).select((r) => ({ x: f(r) }))).getChild('x');

describe.each(UNITS.flatMap((a) => UNITS.map((b) => [a, b])))('%s with %s', (left, right) => {
  const random = new Random(`${left} ${right}`);
  const list = () =>
    Array.from({ length: 60 }, () => (random.below(6) ? BigInt(random.below(2e9) - 1e9) : null));
  const [a, b] = [list(), list()];
  const unit = NANOSECONDS[left] < NANOSECONDS[right] ? left : right;
  const inUnit = (x, own) => (x * NANOSECONDS[own]) / NANOSECONDS[unit];
  const zip = (f) =>
    a.map((x, i) => (x === null || b[i] === null ? null : f(inUnit(x, left), inUnit(b[i], right))));
  const x = (kind) => scattered(random, new arrow[kind + left](), a);
  const y = (kind) => scattered(random, new arrow[kind + right](), b);
  const typed = (kind, cells) => [String(new arrow[kind + unit]()), ...cells];

  test('works at the finer unit', async () => {
    const [sums, differences] = [zip((p, q) => p + q), zip((p, q) => p - q)];
    expect(await shown(ops.sub(x('Timestamp'), y('Timestamp')))).toEqual(
      typed('Duration', differences),
    );
    expect(await shown(ops.add(x('Timestamp'), y('Duration')))).toEqual(typed('Timestamp', sums));
    expect(await shown(ops.sub(x('Timestamp'), y('Duration')))).toEqual(
      typed('Timestamp', differences),
    );
    expect(await shown(ops.add(x('Duration'), y('Duration')))).toEqual(typed('Duration', sums));
    expect(readSound(await ops.lt(x('Timestamp'), y('Timestamp')))).toEqual(zip((p, q) => p < q));
    const later = formula({ a: x('Duration'), b: y('Duration') }, (r) => r.a.greatest(r.b));
    expect(await shown(later)).toEqual(
      typed(
        'Duration',
        a.map((p, i) => {
          const sides = [p && inUnit(p, left), b[i] && inUnit(b[i], right)];
          return sides.reduce((x, y) => (x === null || (y !== null && y > x) ? y : x));
        }),
      ),
    );
  });

  test('cast changes the unit', async () => {
    const floor = (n, d) => n / d - (n % d < 0n ? 1n : 0n);
    const cast = await ops.cast(x('Timestamp'), new arrow[`Timestamp${right}`](), {
      rounding: 'floor',
    });
    expect(readSound(cast)).toEqual(
      a.map((p) => p && floor(p * NANOSECONDS[left], NANOSECONDS[right])),
    );
  });
});

describe('literals', () => {
  // 29 February 2024, and noon on that day.
  const [DAY, NOON] = [19782n, 1709208000n];
  const days = of('DateDay', DAY - 1n, DAY, DAY + 1n, null);
  const nanos = of('TimestampNanosecond', NOON * 10n ** 9n, NOON * 10n ** 9n + 1n);

  test.each([
    [() => ops.le(days, '2024-02-29'), [true, true, false, null]],
    [() => ops.eq(days, new Date('2024-02-29')), [false, true, false, null]],
    [() => ops.lt(days, '2024-02-29T12:00:00Z'), [true, true, false, null]],
    [() => ops.eq(days, '2024-02-29T12:00:00Z'), [false, false, false, null]],
    [() => ops.gt('2024-02-29', days), [true, false, false, null]],
    [() => ops.eq(nanos, '2024-02-29T12:00:00.000000001Z'), [false, true]],
    [() => ops.eq(nanos, '2024-02-29T13:30+01:30'), [true, false]],
    [() => ops.lt(nanos, '9999-12-31'), [true, true]],
    [() => ops.gt(of('DurationSecond', 90n, 91n), 'PT1M30.5S'), [false, true]],
    [
      () => formula({ days }, (r) => r.days.between('2024-02-29', new Date('2024-03-01'))),
      [false, true, true, null],
    ],
    [
      () => formula({ days }, (r) => r.days.isIn(['2024-03-01', '2024-02-29T01:00Z'])),
      [false, false, true, null],
    ],
    [() => formula({ days }, (r) => r.days.coalesce('1970-01-02')), [DAY - 1n, DAY, DAY + 1n, 1n]],
  ])('%s', async (call, expected) => {
    expect(readSound(await call())).toEqual(expected);
  });

  test('dates subtract to a duration, and move by one', async () => {
    expect(await shown(ops.sub(days, '2024-02-29'))).toEqual([
      'Duration<SECOND>',
      -86400n,
      0n,
      86400n,
      null,
    ]);
    expect(await shown(ops.add(days.slice(1, 2), 'PT12H'))).toEqual(['Timestamp<SECOND>', NOON]);
  });
});

test('a time zone is kept, and changes no comparison', async () => {
  const paris = chunked(new arrow.TimestampSecond('Europe/Paris'), [3600n]);
  expect(await shown(ops.add(paris, 'PT0.5S'))).toEqual([
    'Timestamp<MILLISECOND, Europe/Paris>',
    3600500n,
  ]);
  const tokyo = chunked(new arrow.TimestampMillisecond('Asia/Tokyo'), [3600000n]);
  expect(readSound(await ops.eq(paris, tokyo))).toEqual([true]);
  await expect(ops.eq(paris, '1970-01-01T02:00')).rejects.toThrow('ends in Z or an offset');
});

test('a duration scales by an integer, and is cast to and from one', async () => {
  const took = of('DurationMillisecond', 1500n, null, -7n);
  const typed = (...cells) => ['Duration<MILLISECOND>', ...cells];
  expect(await shown(ops.mul(took, of('Int8', 2n, 2n, -3n)))).toEqual(typed(3000n, null, 21n));
  expect(await shown(ops.div(took, 2))).toEqual(typed(750n, null, -3n));
  expect(await shown(ops.abs(took))).toEqual(typed(1500n, null, 7n));
  expect(await shown(ops.cumsum(took))).toEqual(typed(1500n, null, 1493n));
  expect(await shown(ops.cast(took, 'i16'))).toEqual(['Int16', 1500n, null, -7n]);
  expect(await shown(ops.cast(of('Int32', 5n), took.type))).toEqual(typed(5n));
});

test.each(['Int64', 'Uint32'])('an %s cast to DateMillisecond is a whole day', async (name) => {
  const [date, counts] = [new arrow.DateMillisecond(), of(name, 86_400_000n, null, 86_400_001n)];
  expect(readSound(await ops.cast(counts.slice(0, 2), date))).toEqual([86_400_000n, null]);
  const up = await ops.cast(counts, date, { rounding: 'ceiling' });
  expect(readSound(up)).toEqual([86_400_000n, null, 172_800_000n]);
  await expect(ops.cast(counts, date)).rejects.toMatchObject({
    name: 'DomainError',
    index: 2,
    expression: expect.stringMatching(/^Fraction lost/),
  });
});

test('timestamps are grouped by their day', async () => {
  const [at, took] = [of('TimestampSecond', -1n, 0n, 86399n), of('DurationSecond', 1n, 2n, 3n)];
  const groups = await ops
    .from({ at, took })
    .groupBy((r) => ({ day: r.at.cast(new arrow.DateDay(), { rounding: 'floor' }) }))
    .aggregate((r) => ({ took: r.took.sum(), span: r.at.max().sub(r.at.min()) }));
  expect(readTable(groups)).toEqual({ day: [-1n, 0n], took: [1n, 5n], span: [0n, 86399n] });
  expect(groups.schema.fields.map(({ type }) => String(type))).toEqual([
    'Date32<DAY>',
    'Duration<SECOND>',
    'Duration<SECOND>',
  ]);
});

test('a comparison across units is exact where a conversion would overflow', async () => {
  const [far, near] = [of('TimestampSecond', MAX, -MAX), of('TimestampNanosecond', MAX, MAX)];
  expect(readSound(await ops.gt(far, near))).toEqual([true, false]);
});

test.each([
  ['OverflowError', () => ops.add(of('TimestampSecond', 0n, MAX), 'PT1S')],
  ['UnderflowError', () => ops.sub(of('TimestampSecond', 0n, -MAX), of('TimestampSecond', 0n, 2n))],
  [
    'OverflowError',
    () => ops.sub(of('TimestampSecond', 0n, 10n ** 10n), of('TimestampNanosecond', 0n, 0n)),
  ],
  ['OverflowError', () => ops.mul(of('DurationSecond', 0n, MAX), 2)],
  [
    'DomainError',
    () => ops.cast(of('DurationMillisecond', 1000n, 1500n), new arrow.DurationSecond()),
  ],
  ['DomainError', () => ops.cast(of('TimestampSecond', 0n, MAX), new arrow.TimestampNanosecond())],
  ['DomainError', () => ops.cast(of('TimestampSecond', 0n, MAX), 'i32')],
  ['DomainError', () => ops.checkBounds(of('DateDay', 1n, 2n), ['1970-01-01', '1970-01-02'])],
])('%s from %s', async (name, call) => {
  await expect(call()).rejects.toMatchObject({ name, index: 1, file: __filename });
});

const [instant, span] = [of('TimestampSecond', 1n), of('DurationSecond', 1n)];
test.each([
  ['no meaning', () => ops.add(instant, instant)],
  ['no meaning', () => ops.sub(span, instant)],
  ['no meaning', () => ops.lt(span, instant)],
  ['no meaning', () => ops.mul(instant, 2)],
  ['no meaning', () => ops.mul(span, span)],
  ['a number has no unit', () => ops.add(instant, 1)],
  ['no conversion', () => ops.cast(instant, span.type)],
  ['a Date or ISO text', () => ops.lt(instant, '03/01/2024')],
  ['not a time that exists', () => ops.lt(instant, '2023-02-29')],
  ['an invalid Date', () => ops.lt(instant, new Date(NaN))],
  ['a duration in ISO text', () => ops.add(instant, 'P1M')],
])('refuses with "%s": %s', async (text, call) => {
  await expect(call()).rejects.toThrow(text);
});
