'use strict';

const { column, decimal, desc, from, fromCsv, fromRows, nullable } = require('safe-sycl');
const { failureOf } = require('../failure');
const { columnsIn, counted, i32, rowsIn, skipping } = require('./support');

const money = decimal(9, 2);
const usage = fromRows(
  [
    { plan: 'free', meter: 7 },
    { plan: 'gold', meter: 8 },
    { plan: null, meter: 7 },
    { plan: 'gold', meter: 7 },
  ],
  { plan: nullable('string'), meter: 'u8' },
);
const prices = {
  plan: ['gold', 'free'],
  meter: BigInt64Array.of(7n, 7n),
  price: column(['9.90', '0'], money),
};
const on = ['plan', 'meter'];

describe('a row with no match', () => {
  test('is an error that shows all its keys', async () => {
    const error = await failureOf(() => usage.join(prices, { on }).select());
    expect(error).toMatchObject({ name: 'DomainError', index: 1, operands: ['gold', 8] });
    expect(error.message).toMatch(/plan.*gold.*meter.*8/s);
    expect(error.file).toBe(__filename);
  });

  test('is an error even if no joined column is used', async () => {
    const error = await failureOf(() => usage.join(prices, { on }).aggregate(counted));
    expect(error).toMatchObject({ name: 'DomainError', index: 1 });
  });

  test('is reported to onError, as is one with a null key', async () => {
    const { columns, errors, indices } = await skipping(usage.join(prices, { on }));
    expect([columns.price, indices]).toEqual([
      ['0.00', '9.90'],
      [1, 2],
    ]);
    expect(errors[1].message).toMatch(/plan.*null/s);
  });

  test("keeps its own keys and gains nulls, with missing: 'null'", async () => {
    expect(await columnsIn(usage.join(prices, { on, missing: 'null' }))).toEqual({
      plan: ['free', 'gold', null, 'gold'],
      meter: [7, 8, 7, 7],
      price: ['0.00', null, null, '9.90'],
    });
  });

  test("is left out in silence, with missing: 'skip'", async () => {
    const { columns, errors } = await skipping(usage.join(prices, { on, missing: 'skip' }));
    expect([columns.price, errors]).toEqual([['0.00', '9.90'], []]);
  });

  test('has the line of its file, and shows a string that the other table has never seen', async () => {
    const sales = fromCsv(Buffer.from('currency\nUSD\n\nXTS\n'), { currency: 'string' });
    const joined = sales.join({ currency: ['USD'] }, { on: 'currency' });
    expect(await failureOf(() => joined.select())).toMatchObject({
      index: 1,
      lineNumber: 4,
      operands: ['XTS'],
    });
  });
});

describe('the other table', () => {
  const ours = from({ id: i32(1) });
  const joinTo = (other, options) => ours.join(other, { on: 'id', ...options });

  test.each([undefined, 'null', 'skip'])(
    'may not repeat a key, used or not, with missing: %s',
    async (missing) => {
      const onError = jest.fn();
      const other = { id: i32(1, 2, 3, 4, 500, 6, 7, 8, 9, 500, 2) };
      const error = await failureOf(() => joinTo(other, { missing }).select({ onError }));
      expect(error).toMatchObject({ name: 'DomainError', index: 9 });
      for (const part of [/\b4\b/, /\b9\b/, /\bid\b.*500/]) expect(error.message).toMatch(part);
      expect(onError).not.toHaveBeenCalled();
    },
  );

  test('has its repeats named by their rows in its input', async () => {
    const other = fromCsv(Buffer.from('id\n0\n0\n70\n\n1\n70\n'), { id: 'i32' });
    const error = await failureOf(() => joinTo(other.filter((r) => r.id.gt(0))).select());
    expect(error).toMatchObject({ name: 'DomainError', index: 4, lineNumber: 7 });
    expect(error.message).toMatch(/\b2\b.*\b4\b|\b4\b.*\b7\b/s);
  });

  test('may repeat a null, which matches nothing', async () => {
    const schema = { id: nullable('i32'), n: 'u8' };
    const rows = [null, null, 1].map((id, n) => ({ id, n }));
    const table = fromRows(rows, schema);
    const ids = fromRows(rows, { id: nullable('i32') });
    const { n } = await columnsIn(ids.join(table, { on: 'id', missing: 'null' }));
    expect(n).toEqual([null, null, 2]);
  });

  test('may use its own steps to be rid of repeats', async () => {
    const versions = from({ id: i32(1, 1, 1), version: i32(2, 3, 1) });
    const latest = versions.orderBy(desc('version')).distinct('id');
    expect(await rowsIn(joinTo(latest))).toEqual([{ id: 1, version: 3 }]);
  });

  test('rejects the call with a bad row of its own, even if we have no rows', async () => {
    const onError = jest.fn();
    const other = fromRows([{ id: 1 }, { id: 'two' }], { id: 'i32' });
    const joined = from({ id: i32() }).join(other, { on: 'id' });
    const error = await failureOf(() => joined.select({ onError }));
    expect(error).toMatchObject({ name: 'DomainError', index: 1, column: 'id' });
    expect(error.message).toMatch(/join/);
    expect(onError).not.toHaveBeenCalled();
  });

  test('may have strings that are only compared with literals', async () => {
    const joined = joinTo({ id: i32(2, 1), a: [...'xy'], b: [...'uv'] });
    const found = await joined.select((r) => ({ a: r.a.isIn(['y']), b: r.b.eq('v') }));
    expect([...found.a, ...found.b]).toEqual([1, 1]);
  });

  test('is read afresh by each call', async () => {
    const other = { id: i32(1, 2), n: i32(10, 20) };
    const joined = joinTo(other);
    expect((await columnsIn(joined)).n).toEqual([10]);
    other.id.reverse();
    expect((await columnsIn(joined)).n).toEqual([20]);
  });

  test('may be the table itself', async () => {
    const staff = from({ id: i32(1, 2, 3), boss: i32(3, 1, 3) });
    const joined = staff.join(staff, { on: { boss: 'boss', id: 'id' } });
    expect(await columnsIn(joined)).toEqual(await columnsIn(staff));
  });
});

describe('asOf', () => {
  const schema = { currency: 'string', since: 'date', rate: money };
  const ratesOf = (...lists) =>
    fromRows(
      lists.map(([currency, since, rate]) => ({ currency, since, rate })),
      schema,
    );
  const rates = ratesOf(
    ['EUR', '2026-03-01', '1.10'],
    ['GBP', '2026-02-15', '1.30'],
    ['EUR', '2026-01-01', '1.05'],
  );
  const salesOn = (currency, ...days) =>
    from({ currency: days.map(() => currency), day: column(days, 'date') });
  const options = { on: 'currency', asOf: { day: 'since' } };

  test('takes the greatest value at or below ours, from a table in any order', async () => {
    const sales = salesOn('EUR', '2026-02-28', '2026-03-01', '2030-01-01', '2026-01-01');
    expect(await columnsIn(sales.join(rates, options))).toMatchObject({
      since: ['2026-01-01', '2026-03-01', '2026-03-01', '2026-01-01'],
      rate: ['1.05', '1.10', '1.10', '1.05'],
    });
  });

  test("never takes another key's row for one that is too early", async () => {
    const error = await failureOf(() => salesOn('GBP', '2026-02-14').join(rates, options).select());
    expect(error).toMatchObject({ index: 0, operands: ['GBP', '2026-02-14'] });
  });

  test('refuses two rows with one key and one value', async () => {
    const twice = ratesOf(
      ['EUR', '2026-01-01', '1'],
      ['GBP', '2026-01-01', '2'],
      ['EUR', '2026-01-01', '3'],
    );
    const error = await failureOf(() => salesOn('GBP', '2026-02-01').join(twice, options).select());
    expect(error).toMatchObject({ name: 'DomainError', index: 2 });
    expect(error.message).toMatch(/EUR.*2026-01-01/s);
  });
});

test.each([
  ['a name in both tables', [prices, { on: 'plan' }], /both.*meter/],
  ['a key that we lack', [prices, { on: ['plan', 'meter', 'price'] }], /'price'/],
  ['a key that they lack', [{ tier: ['a'] }, { on: 'plan' }], /'plan'.*tier/s],
  ['keys of unlike kinds', [{ plan: i32(1) }, { on: 'plan' }], /string.*i32|i32.*string/s],
  ['an asOf of strings', [{ plan: ['a'] }, { asOf: 'plan' }], /string/],
  ['an asOf of two pairs', [prices, { asOf: on }], /asOf/],
  ['no options', [prices], /join/],
  ['no keys', [{ x: i32(1) }, { on: [] }], /key|\bon\b/],
  ['a key that is no name', [prices, { on: [1] }], /\bon\b/],
  ['a misspelt option', [prices, { on, asof: 'meter' }], /asof/],
  ['an unknown missing', [prices, { on, missing: 'zero' }], /missing.*'null'.*'skip'/s],
  ['no table', [null, { on }], /join/],
  ['a promise of a table', [Promise.resolve(prices), { on }], /await|Promise/],
  ['an array of rows', [[{ plan: 'gold', meter: 7 }], { on }], /fromRows/],
])('%s is refused', async (_, args, message) => {
  const error = await failureOf(() => usage.join(...args).select());
  expect(error).toMatchObject({ name: 'TypeError', message: expect.stringMatching(message) });
});

test('floats are refused as keys', async () => {
  const floats = { x: Float64Array.of(1) };
  const error = await failureOf(() => from(floats).join(floats, { on: 'x' }).select());
  expect(error).toMatchObject({ name: 'TypeError', message: expect.stringMatching(/f64|float/) });
});
