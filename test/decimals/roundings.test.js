'use strict';

// Each way of dividing has its own code for the roundings, and the size of the operands picks the way.

const { column, decimal, from } = require('safe-sycl');
const { ROUNDINGS, divide } = require('../conformance/model/exact');
const { lists } = require('../formulas/support');
const { DEVICES, openQueues } = require('../times/support');

const queues = openQueues();

const each = (make) => Object.fromEntries(ROUNDINGS.map((rounding) => [rounding, make(rounding)]));

const AMOUNTS = ['5.1', '-5.1', '2.5', '-2.5', '3.5', '-3.5', '2.6', '-2.6', '7.0'];
const WHOLE = {
  toward_zero: [5, -5, 2, -2, 3, -3, 2, -2, 7],
  away_from_zero: [6, -6, 3, -3, 4, -4, 3, -3, 7],
  floor: [5, -6, 2, -3, 3, -4, 2, -3, 7],
  ceiling: [6, -5, 3, -2, 4, -3, 3, -2, 7],
  half_to_even: [5, -5, 2, -2, 4, -4, 3, -3, 7],
  half_away_from_zero: [5, -5, 3, -3, 4, -4, 3, -3, 7],
  half_toward_zero: [5, -5, 2, -2, 3, -3, 3, -3, 7],
};

test('text is read with every rounding', () => {
  expect(each((rounding) => [...column(AMOUNTS, 'i32', { rounding })])).toEqual(WHOLE);
});

describe.each(DEVICES)('on %s', (id) => {
  test.each([decimal(2, 1), 'f64'])('a cast from %s takes every rounding', async (type) => {
    const table = from({ a: column(AMOUNTS, type) });
    const made = await table.select((r) => each((rounding) => r.a.cast('i32', { rounding })), {
      queue: queues[id],
    });
    expect(lists(made)).toEqual(WHOLE);
  });

  test.each([10n, 44n, 62n, 120n])(
    'quotients of %d bits round at and beside ties',
    async (bits) => {
      const unit = bits < 50n ? 100n : 10n ** 6n;
      const bases = [0n, 1n, 2n ** bits / unit - 2n, 2n ** bits / unit - 1n];
      const rests = [0n, 1n, unit / 2n - 1n, unit / 2n, unit / 2n + 1n, unit - 1n];
      const a = bases.flatMap((n) => rests.flatMap((x) => [n * unit + x, -n * unit - x]));
      const b = a.map((_, i) => (i % 3 === 0 ? -unit : unit));
      const table = from({ a: column(a, 'i128'), b: column(b, 'i128') });
      const check = async (make, divisors) => {
        const made = await table.select((r) => each((rounding) => make(r, rounding)), {
          queue: queues[id],
        });
        const wanted = each((rounding) => a.map((x, i) => divide(x, divisors(i), rounding)));
        expect(lists(made)).toEqual(wanted);
      };
      const part = `0.${String(unit).slice(2)}1`;
      await check(
        (r, rounding) => r.a.mul(part).round(0, rounding).cast('i128'),
        () => unit,
      );
      await check(
        (r, rounding) => r.a.div(r.b, { scale: 0, rounding }).cast('i128'),
        (i) => b[i],
      );
      await check(
        (r, rounding) => r.a.mulDiv(1, r.b, { rounding }),
        (i) => b[i],
      );
    },
  );
});
