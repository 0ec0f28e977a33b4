'use strict';

const { column, decimal, from, lit } = require('safe-sycl');
const { Random } = require('../conformance/inputs');
const { failureOf } = require('../failure');
const { sharesOf } = require('../formulas/model/shares');
const { decimalText, groupsOf, tenTo } = require('../formulas/model/types');
const { blamedLine, each, range } = require('../formulas/support');
const { FULL } = require('../tier');
const { i32, skipping } = require('./support');

const LEFTOVERS = ['largest_remainder', 'largest_weight', 'first'];
const money = decimal(9, 2);
const nullable = (values, type) => column(values, type, { nullable: true });
const split = (amount, weights, options) =>
  each({ w: i32(...weights) }, (r) => lit(amount).allocate(r.w, { unit: '0.01', ...options }));

test.each([
  ['0.05', [0, 7, 3], {}, ['0.00', '0.04', '0.01']],
  ['-0.05', [0, 7, 3], {}, ['0.00', '-0.04', '-0.01']],
  ['100.00', [1, 1, 1], {}, ['33.34', '33.33', '33.33']],
  ['0.10', [0, 2, 4, 1], {}, ['0.00', '0.03', '0.06', '0.01']],
  ['0.11', [0, 1, 5, 3], { leftover: 'largest_remainder' }, ['0.00', '0.01', '0.06', '0.04']],
  ['0.11', [0, 1, 5, 3], { leftover: 'largest_weight' }, ['0.00', '0.01', '0.07', '0.03']],
  ['0.11', [0, 1, 5, 3], { leftover: 'first' }, ['0.00', '0.02', '0.06', '0.03']],
  ['1.00', [1, 1, 1], { unit: '0.05' }, ['0.35', '0.35', '0.30']],
  ['10', [1, 2], {}, ['3.33', '6.67']],
  ['10.00', [1, 2], { unit: 1 }, ['3.00', '7.00']],
  ['0.00', [0, 0], {}, ['0.00', '0.00']],
])('%s by the weights %j with %j', async (amount, weights, options, wanted) => {
  expect(await split(amount, weights, options)).toEqual(wanted);
});

test('ties go to the row that is earlier in the order of the table', async () => {
  const { share } = await from({ line: i32(2, 1, 3) })
    .orderBy('line')
    .select(() => ({ share: lit(4, 'i32').allocate(lit(1), { unit: 1 }) }));
  expect(share).toEqual(i32(2, 1, 1));
});

test('each group has its own amount and unit, and a null amount gives nulls', async () => {
  const columns = {
    currency: ['JPY', 'BHD', 'XXX', 'JPY', 'BHD'],
    amount: nullable(['101', '0.101', null, '101', '0.101'], decimal(9, 3)),
    coin: column(['1', '0.001', '1', '1', '0.001'], decimal(4, 3)),
  };
  const shares = await each(columns, (r) =>
    r.amount.allocate(lit(1), { by: r.currency, unit: r.coin }),
  );
  expect(shares).toEqual(['51.000', '0.051', null, '50.000', '0.050']);
});

describe.each(LEFTOVERS)('with %s', (leftover) => {
  /** Groups of amounts and weights of up to so many digits, with their rows mixed together. */
  function drawRows(random, amountDigits, weightDigits, unit) {
    const upTo = (digits) =>
      random.pick([tenTo(digits) - 1n, random.bits(130) % tenTo(digits), random.bits(3)]);
    const groups = range(random.pick([1, 30, 200]), (key) => {
      const amount = (upTo(amountDigits) / unit) * unit * random.pick([1n, -1n]);
      const size = random.pick([1, 2, 3, 10, key === 0 ? 3000 : 10]);
      // The sum of the weights has 38 digits at most.
      const most = (tenTo(38) - 1n) / BigInt(size);
      const weights = range(size, () => upTo(weightDigits)).map((w) => (w < most ? w : most));
      weights[0] ||= 1n;
      return weights.map((weight) => ({ key, amount, weight }));
    });
    return random.shuffle(groups.flat());
  }

  async function allocated(rows, [amountDigits, weightDigits, unit], sign) {
    const decimals = (digits, scale, pick) =>
      column(
        rows.map((row) => decimalText(pick(row), scale)),
        decimal(digits, scale),
      );
    const { share } = await from({
      key: Int32Array.from(rows, ({ key }) => key),
      amount: decimals(amountDigits, 2, ({ amount }) => amount * sign),
      weight: decimals(weightDigits, 1, ({ weight }) => weight),
    }).select((r) => ({
      share: r.amount.allocate(r.weight, { by: r.key, unit: decimalText(unit, 2), leftover }),
    }));
    return [...share.unscaled];
  }

  test.each([
    [4, 1, 1n],
    [9, 9, 5n],
    [18, 18, 1n],
    [38, 2, 100n],
    [3, 38, 1n],
    [38, 38, 1n],
    [38, 38, tenTo(30) + 7n],
  ])('amounts of %d digits and weights of %d add up in units of %d', async (...sizes) => {
    const unit = sizes[2];
    for (let seed = 0; seed < (FULL ? 30 : 2); seed++) {
      const rows = drawRows(new Random(`${leftover} ${sizes} ${seed}`), ...sizes);
      const shares = await allocated(rows, sizes, 1n);
      expect((await allocated(rows, sizes, -1n)).join()).toBe(shares.map((x) => -x).join());
      const shared = rows.map((row, i) => ({ ...row, share: shares[i] }));
      for (const group of groupsOf(shared, ({ key }) => key)) {
        const [{ amount }] = group;
        const sum = (name) => group.reduce((total, row) => total + row[name], 0n);
        const total = sum('weight');
        expect(sum('share')).toBe(amount);
        const isFair = ({ share, weight }) =>
          share % unit === 0n &&
          (weight > 0n || share === 0n) &&
          (share * total - amount * weight) ** 2n <= (unit * total) ** 2n;
        expect(group.find((row) => !isFair(row))).toBeUndefined();
        const weights = group.map(({ weight }) => weight);
        const wanted = sharesOf(amount / unit, weights, leftover).map((x) => x * unit);
        expect(group.map(({ share }) => share).join()).toBe(wanted.join());
      }
    }
  });
});

test.each([
  ['i8', [-128, 127]],
  ['i64', [-(2n ** 63n), 2n ** 63n - 1n]],
  ['u64', [2n ** 64n - 1n]],
  ['i128', [1n - tenTo(38), tenTo(38) - 1n]],
  ['u128', [tenTo(38) - 1n]],
])('the extremes of %s are shared exactly', async (type, amounts) => {
  for (const amount of amounts) {
    for (const weights of [[1n], [2n ** 64n - 1n, 2n ** 64n - 2n, 1n]]) {
      const columns = { w: column(weights, 'u64') };
      const shares = await each(columns, (r) => lit(amount, type).allocate(r.w, { unit: 1 }));
      expect(shares.map(BigInt)).toEqual(sharesOf(BigInt(amount), weights));
    }
  }
});

test.each([
  ['units', '9'.repeat(38), ['1'], '0.1'],
  ['weights', '1', ['9'.repeat(38), '9'.repeat(38)], '1'],
])('%s that are too many to count are an OverflowError', async (_, amount, weights, unit) => {
  const columns = { w: column(weights, decimal(38, 0)) };
  const error = await failureOf(() => each(columns, (r) => lit(amount).allocate(r.w, { unit })));
  expect(error).toMatchObject({ name: 'OverflowError', index: 0 });
});

describe('a bad row', () => {
  const good = { amount: '1.00', weight: 1, unit: '0.05' };
  const share = (r) => ({ share: r.amount.allocate(r.weight, { by: r.key, unit: r.unit }) });

  /** A good group of one row, and then a group of these. */
  function tableOf(...changes) {
    const rows = [good, ...changes.map((change) => ({ ...good, ...change }))];
    const of = (name, type) =>
      nullable(
        rows.map((row) => row[name]),
        type,
      );
    return from({
      key: Int32Array.from(rows, (_, i) => Math.min(i, 1)),
      ...{ amount: of('amount', money), weight: of('weight', 'i32'), unit: of('unit', money) },
    }).derive(share);
  }

  test.each([
    ['a negative weight', [{}, { weight: -1 }], 2, /weight.*negative/s],
    ['a null weight', [{}, { weight: null }], 2, /weight.*null/s],
    ['weights that are all zero', [{ weight: 0 }, { weight: 0 }], 1, /weights.*zero/s],
    ['an amount that is no multiple', [{ amount: '1.01' }], 1, /multiple/],
    ['amounts that differ', [{}, {}, { amount: '2.00' }], 3, /amount.*(differ|same)/s],
    ['an amount that is null in one row', [{}, { amount: null }], 2, /amount/],
    ['an amount that is null in the first row', [{ amount: null }, {}], 2, /amount/],
    ['units that differ', [{}, { unit: '0.10' }], 2, /unit.*(differ|same)/s],
    ['a unit of zero', [{ unit: '0' }], 1, /unit/],
    ['a negative unit', [{ unit: '-0.05' }], 1, /unit/],
    ['a null unit', [{ unit: null }], 1, /unit/],
  ])('%s is a DomainError', async (_, changes, index, message) => {
    const error = await failureOf(() => tableOf(...changes).select());
    expect(error).toMatchObject({ name: 'DomainError', index, output: 'share' });
    expect(error.message).toMatch(message);
    expect(blamedLine(error)).toContain('r.amount.allocate');
  });

  test('with onError, the rows that remain share the whole amount', async () => {
    const { columns, indices } = await skipping(tableOf({ weight: -1 }, {}, { weight: 3 }));
    expect([columns.share, indices]).toEqual([['1.00', '0.25', '0.75'], [1]]);
  });

  test("with onError, a row that another allocation refuses does not change the others' shares", async () => {
    const table = from({ key: i32(0, 1, 1, 1), w: i32(0, 1, 1, 1), v: i32(8, 0, 1, 1) });
    const { columns, indices } = await skipping(
      table.derive((r) => ({
        byKey: lit(3, 'i32').allocate(r.w, { by: r.key, unit: 1 }),
        overall: lit(100, 'i32').allocate(r.v, { unit: 1 }),
      })),
    );
    expect(indices).toEqual([0]);
    expect(columns.overall).toEqual([0, 10, 10]);
  });

  test('with onError, an amount that no remaining row can take fails them all', async () => {
    const { columns, indices } = await skipping(tableOf({ weight: 0 }, { weight: -1 }));
    expect([columns.share, indices]).toEqual([['1.00'], [2, 1]]);
  });
});

test.each([
  ['no options', (r) => r.a.allocate(r.w), /unit/],
  ['no unit', (r) => r.a.allocate(r.w, { by: r.w }), /unit/],
  ['a unit of zero', (r) => r.a.allocate(r.w, { unit: '0' }), /unit/],
  ['a unit that is a float', (r) => r.a.allocate(r.w, { unit: 0.01 }), /f64|0\.01/],
  ['an unknown leftover', (r) => r.a.allocate(r.w, { unit: 1, leftover: 'last' }), /'first'/],
  ['a misspelt option', (r) => r.a.allocate(r.w, { unit: 1, over: r.w }), /over/],
  ['a name for a key', (r) => r.a.allocate(r.w, { unit: 1, by: 'w' }), /by.*expression/s],
  ['a float for an amount', (r) => r.a.cast('f64').allocate(r.w, { unit: 1 }), /f64|float/],
  ['a float for a weight', (r) => r.a.allocate(r.w.cast('f64'), { unit: 1 }), /f64|float/],
  ['a total for an amount', (r) => r.a.sum().allocate(r.w, { unit: 1 }), /total/],
])('%s is refused before any row is read', async (_, make, message) => {
  const error = await failureOf(() => each({ a: column([], money), w: i32() }, make));
  expect(error.message).toMatch(message);
  expect(['TypeError', 'RangeError']).toContain(error.name);
});

test('a row that fails in another column of the same step gets no share', async () => {
  const table = from({ w: i32(1, 2, 4), by: i32(1, 0, 1) });
  const { columns, indices } = await skipping(
    table.derive((r) => ({ w: lit('10').allocate(r.w, { unit: '0.01' }), by: r.w.div(r.by) })),
  );
  expect([columns, indices]).toEqual([{ w: ['2.00', '8.00'], by: [1, 4] }, [1]]);
});

test('the result has the type that its declaration promises', async () => {
  const table = from({ w: i32(1, 1), unit: i32(5, 5), coin: nullable(['0.05', '0.05'], money) });
  const { whole, cents } = await table.select((r) => ({
    whole: lit(15).allocate(r.w, { unit: r.unit }),
    cents: lit('0.15').allocate(r.w, { unit: r.coin }),
  }));
  expect(whole).toEqual(i32(10, 5));
  expect(cents.unscaled).toEqual(BigInt64Array.of(10n, 5n));
});

test.each([
  [() => lit('1').allocate('w', { unit: 1 }), /the weight must be an expression, such as r.net/],
  [(r) => lit('1').allocate(r.w, { unit: 0.01 }), /write a fraction as text/],
  [(r) => r.w.cumsum(r.w), /cumsum: the options must be a plain object \(got an Expression\)/],
  [(r) => r.w.mul(r.w, r.w), /mul: the options must be a plain object/],
])('a slip in the arguments is explained: %s', async (formula, message) => {
  await expect(each({ w: i32(1) }, formula)).rejects.toThrow(message);
});
