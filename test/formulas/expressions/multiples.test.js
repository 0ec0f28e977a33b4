'use strict';

// `roundTo`, and `round` with a negative scale.

const arrow = require('apache-arrow');
const safe = require('safe-sycl');
const ops = require('safe-sycl/arrow');
const { ROUNDINGS, abs, divide } = require('../../conformance/model/exact');
const { INTEGERS, TYPES } = require('../../conformance/model/types');
const { FULL } = require('../../tier');
const { DEVICES, openQueues } = require('../../times/support');
const { decimalText } = require('../model/types');
const { each, list } = require('../support');

const { column, decimal, from, lit, when } = safe;
const queues = openQueues();
const EVEN = 'half_to_even';
const NINES = 10n ** 38n - 1n;

const money = (...values) => column(values, decimal(15, 2), { nullable: values.includes(null) });

test('cash is rounded to a coin, and has the places of the coin', async () => {
  const a = money('20.86', '20.88', '-0.03', null);
  expect(await each({ a }, (r) => r.a.roundTo('0.05', EVEN))).toEqual([
    '20.85',
    '20.90',
    '-0.05',
    null,
  ]);
  expect(await each({ a }, (r) => r.a.roundTo(5, 'ceiling'))).toEqual(['25', '25', '0', null]);
  const coin = column(['0.001', '1', null, '0.05'], decimal(4, 3), { nullable: true });
  expect(await each({ a, coin }, (r) => r.a.roundTo(r.coin, EVEN))).toEqual([
    '20.860',
    '21.000',
    null,
    null,
  ]);
  const chosen = (r) => r.a.roundTo(when(r.a.gt('20.87'), 1, '0.25'), 'floor');
  expect(await each({ a }, chosen)).toEqual(['20.75', '20.00', '-0.25', null]);
});

test('an integer keeps its type, unless the unit is a decimal', async () => {
  const made = await from({ n: Int32Array.of(149, -250) }).select((r) => ({
    whole: r.n.roundTo(100, EVEN),
    exact: r.n.roundTo('7.5', 'floor'),
  }));
  expect(made.whole).toEqual(Int32Array.of(100, -200));
  expect([...made.exact]).toEqual(['142.5', '-255.0']);
});

test('a negative scale rounds left of the point, in formulas and in eager calls', async () => {
  const a = money('61.23', '50.00', '50.01', '-150.00');
  const wanted = ['100', '0', '100', '-200'];
  expect(await each({ a }, (r) => r.a.round(-2, EVEN))).toEqual(wanted);
  expect([...(await safe.round(a, -2, EVEN))]).toEqual(wanted);
  const vector = await ops.round((await ops.toArrow({ a })).getChild('a'), -2, EVEN);
  expect(ops.toRows(new arrow.Table({ x: vector })).map(({ x }) => x)).toEqual(wanted);
  expect(await from({ a }).aggregate((r) => ({ x: r.a.sum().round(-1, 'floor') }))).toEqual({
    x: '10',
  });
});

test('a result has room for a carry, and for a unit that is larger than the value', async () => {
  const a = column(['9.99'], decimal(3, 2));
  expect(await each({ a }, (r) => r.a.roundTo('0.10', EVEN))).toEqual(['10.00']);
  expect(await each({ a }, (r) => r.a.round(-37, 'ceiling'))).toEqual([String(10n ** 37n)]);
  expect(await each({ a }, (r) => r.a.round(-38, EVEN))).toEqual(['0']);
  await expect(each({ a }, (r) => r.a.round(-38, 'ceiling'))).rejects.toThrow(safe.OverflowError);
});

describe.each(DEVICES)('on %s', (id) => {
  /** Holds each row to the model: its value if that fits, and otherwise an error that shows the row. */
  async function check(columns, make, wanted, shown) {
    const errors = [];
    const onError = ({ index, kind, operands }) => errors.push([index, kind, String(operands)]);
    const { x } = await from(columns).select((r) => ({ x: make(r) }), {
      queue: queues[id],
      onError,
    });
    expect(list(x).map(String)).toEqual(wanted.filter((value) => value !== undefined));
    const kindOf = (value) => (value.startsWith('-') ? 'underflow' : 'overflow');
    expect(errors).toEqual(
      shown.flatMap((value, i) => (wanted[i] === undefined ? [[i, kindOf(value), value]] : [])),
    );
  }

  const multiple = (x, unit, rounding) => divide(x, unit, rounding) * unit;
  const pairs = (xs, units) => xs.flatMap((x) => units.map((unit) => [x, unit]));

  // The SYCL device compiles kernels for each type of integer.
  const integers = FULL || id === 'host:0' ? INTEGERS : ['i32'];

  test.each(integers)('multiples of %s fail only past its limits', async (name) => {
    const { min, max } = TYPES[name];
    const rows = pairs(
      [min, min + 1n, 0n, 5n, 15n, max / 2n, max - 1n, max],
      [1n, 2n, 10n, max - 1n, max],
    );
    const [a, unit] = [0, 1].map((i) =>
      column(
        rows.map((row) => row[i]),
        name,
      ),
    );
    for (const rounding of ROUNDINGS) {
      const wanted = rows
        .map((row) => multiple(...row, rounding))
        .map((x) => (x >= min && x <= max ? String(x) : undefined));
      await check(
        { a, unit },
        (r) => r.a.roundTo(r.unit, rounding),
        wanted,
        rows.map(([x]) => String(x)),
      );
    }
  });

  const AMOUNTS = [0n, 1n, 25n, 10n ** 19n + 5n, NINES / 2n + 1n, NINES].flatMap((x) => [x, -x]);
  const fitted = (x, scale) => (abs(x) <= NINES ? decimalText(x, scale) : undefined);
  const widest = (values, scale) =>
    column(
      values.map((x) => decimalText(x, scale)),
      decimal(38, scale),
    );

  test.each([
    [0, 0],
    [4, 2],
    [2, 4],
    [38, 0],
    [0, 38],
  ])('multiples at the scales %d and %d fail only past 38 digits', async (own, scale) => {
    const rows = pairs(AMOUNTS, [1n, 2n, 50n, 10n ** 20n + 1n, NINES]);
    const a = widest(
      rows.map(([x]) => x),
      own,
    );
    const unit = widest(
      rows.map(([, x]) => x),
      scale,
    );
    const [over, under] = [10n ** BigInt(scale), 10n ** BigInt(own)];
    for (const rounding of ROUNDINGS) {
      const wanted = rows.map(([x, y]) => fitted(divide(x * over, y * under, rounding) * y, scale));
      await check({ a, unit }, (r) => r.a.roundTo(r.unit, rounding), wanted, [...a]);
    }
  });

  test.each([
    [0, 1],
    [0, 38],
    [2, 20],
    [38, 38],
  ])('a scale of %d is rounded once to minus %d', async (own, places) => {
    const a = widest(AMOUNTS, own);
    const [unit, one] = [10n ** BigInt(own + places), 10n ** BigInt(own)];
    for (const rounding of ROUNDINGS) {
      const wanted = AMOUNTS.map((x) => fitted(multiple(x, unit, rounding) / one, 0));
      await check({ a }, (r) => r.a.round(-places, rounding), wanted, [...a]);
    }
  });

  test.each(['i32', decimal(9, 0)])(
    'a %s unit that is not positive fails its row, if that has a value',
    async (type) => {
      const a = column([null, 7, 7, 7], type, { nullable: true });
      const errors = [];
      const { x } = await from({ a, unit: column([0, -5, 0, 5], type) }).select(
        (r) => ({ x: r.a.roundTo(r.unit, 'floor') }),
        { queue: queues[id], onError: (error) => errors.push(error) },
      );
      expect(list(x).map(String)).toEqual(['null', '5']);
      expect(errors.map(({ name, index, operands }) => [name, index, String(operands)])).toEqual([
        ['DomainError', 1, '-5'],
        ['DomainError', 2, '0'],
      ]);
      expect(errors[0].message).toContain('The unit to round to is not positive');
    },
  );
});

test.each([
  [(r) => r.a.roundTo('0.00', EVEN), 'RangeError', 'roundTo: the unit must be positive (got 0.00)'],
  [(r) => r.n.roundTo(-5, EVEN), 'RangeError', 'roundTo: the unit must be positive (got -5)'],
  [(r) => r.a.roundTo(lit(0, 'u8'), EVEN), 'RangeError', 'the unit must be positive (got 0)'],
  [(r) => r.a.roundTo(0.05, EVEN), 'TypeError', "a string such as '0.05'"],
  [(r) => r.a.roundTo('0.05'), 'TypeError', "'away_from_zero', 'half_toward_zero' (got undefined)"],
  [(r) => r.f.roundTo('0.05', EVEN), 'TypeError', 'f64 is not supported'],
  [(r) => r.a.roundTo(r.f, EVEN), 'TypeError', 'f64 is not supported'],
  [(r) => r.n.roundTo(r.n.cast('i64'), EVEN), 'TypeError', 'types differ (i32 and i64)'],
  [(r) => r.a.round(-39, EVEN), 'RangeError', 'from -38 to 38 (got -39)'],
  [(r) => r.a.round(-1.5, EVEN), 'RangeError', 'from -38 to 38 (got -1.5)'],
  [(r) => r.f.round(-1, EVEN), 'TypeError', 'f64 is not supported'],
])('%s is refused', async (make, name, message) => {
  const columns = { a: money('1.00'), n: Int32Array.of(1), f: Float64Array.of(1) };
  await expect(each(columns, make)).rejects.toMatchObject({
    name,
    message: expect.stringContaining(message),
  });
});
