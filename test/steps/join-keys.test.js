'use strict';

// A pair of keys is allowed if `eq` is, and matches where that is true. So does an `asOf` with `le`. This
// holds joins to the comparisons, for every pair of a list of types.

const { column, decimal, duration, from, rowIndex, timestamp } = require('safe-sycl');
const { failureOf } = require('../failure');
const { list, range } = require('../formulas/support');

const I128 = 2n ** 127n;
/** In New York this is the day on which summer time starts, and in St John's clocks once went back over midnight. */
const DAYS = ['1969-12-31', '2006-10-29', '2026-03-08', '2026-03-09'];
const MOMENTS = [
  ...['1969-12-31T00:00:00', '2006-10-29T02:30:00', '2006-10-29T03:00:00', '2006-10-29T03:30:00'],
  ...['2026-03-08T00:00:00', '2026-03-08T04:59:59', '2026-03-08T05:00:00', '2026-03-09T04:00:00'],
];
const INSTANTS = MOMENTS.map((moment) => `${moment}Z`);

/** Each list ascends. */
const COLUMNS = {
  u8: column([0, 1, 2, 255], 'u8'),
  i8: column([-128, -1, 1, 127], 'i8'),
  i64: column([-(2n ** 63n), -1, 1, 257, 2n ** 32n + 1n, 2n ** 63n - 1n], 'i64'),
  u64: column([1, 255, 2n ** 63n, 2n ** 64n - 1n], 'u64'),
  i128: column([-I128, -1, 2, 2n ** 64n + 1n, I128 - 1n], 'i128'),
  u128: column([1, I128 - 1n, I128, 2n * I128 - 1n], 'u128'),
  cents: column(['-1.50', '-1', '0.01', '1', '1.50', '255'], decimal(9, 2)),
  whole: column(['-1', '2', '9'.repeat(38)], decimal(38, 0)),
  fine: column([`-0.${'9'.repeat(38)}`, '0', '0.01', `0.${'9'.repeat(38)}`], decimal(38, 38)),
  bool: column([false, true], 'bool'),
  date: column(DAYS, 'date'),
  clock: column(MOMENTS, timestamp('ms')),
  utc: column([...INSTANTS, '9999-01-01T00:00:00Z'], timestamp('s', 'UTC')),
  'New York': column(INSTANTS, timestamp('ns', 'America/New_York')),
  "St John's": column(INSTANTS, timestamp('ms', 'America/St_Johns')),
  seconds: column(['-PT1S', 'PT0S', 'PT1S', 'P200000D'], duration('s')),
  nanoseconds: column(['-PT0.5S', 'PT0.000000001S', 'PT1S'], duration('ns')),
};

/** For each of our values, the position of the last of theirs for which the condition holds. */
async function byComparing(ours, theirs, holds) {
  const found = range(ours.length, () => null);
  for (let at = 0; at < theirs.length; at++) {
    const b = column(Array(ours.length).fill([...theirs][at]), theirs.type ?? typeOf(theirs));
    const { x } = await from({ a: ours, b }).select((r) => ({ x: holds(r.a, r.b) }));
    x.forEach((isTrue, i) => isTrue && (found[i] = BigInt(at)));
  }
  return found;
}

const typeOf = (values) => Object.keys(COLUMNS).find((name) => COLUMNS[name] === values);

describe.each([
  ['on', (a, b) => a.eq(b)],
  ['asOf', (a, b) => b.le(a)],
])('%s', (option, holds) => {
  test.each(Object.entries(COLUMNS))('our %s, and theirs of any type', async (_, ours) => {
    for (const [name, theirs] of Object.entries(COLUMNS)) {
      const other = from({ b: theirs }).derive(() => ({ at: rowIndex() }));
      const join = () =>
        from({ a: ours })
          .join(other, { [option]: { a: 'b' }, missing: 'null' })
          .select();
      const wanted = await byComparing(ours, theirs, holds).catch((error) => error.name);
      const got = wanted === 'TypeError' ? (await failureOf(join)).name : list((await join()).at);
      expect({ [name]: got }).toEqual({ [name]: wanted });
    }
  });
});
