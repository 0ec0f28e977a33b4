'use strict';

// The host divides by a constant with a reciprocal in floating point, which is exact only up to a size.

const { from } = require('safe-sycl');
const { lists } = require('../support');

const DIVISORS = [1n, 2n, 3n, 7n, 49n, 1000n, 86_400n, 146_097n, 10n ** 9n + 7n, 2n ** 50n - 1n];

test.each([49n, 50n, 51n, 52n])('division by a constant is exact just below 2^%d', async (bits) => {
  for (const d of DIVISORS) {
    const top = (2n ** bits - 1n) / d;
    const multiples = [0n, 1n, top / 3n, top - 2n, top - 1n, top].map((n) => n * d);
    const near = multiples.flatMap((x) => [x, x - 1n, x + 1n, x + d / 2n]);
    const a = near.filter((x) => x < 2n ** bits).flatMap((x) => [x, -x]);
    const result = await from({ a: BigInt64Array.from(a) }).select((r) => ({
      div: r.a.div(d),
      mod: r.a.mod(d),
      floor: r.a.mulDiv(1, d, { rounding: 'floor' }),
    }));
    expect(lists(result)).toEqual({
      div: a.map((x) => x / d),
      mod: a.map((x) => x % d),
      floor: a.map((x) => x / d - BigInt(x % d < 0n)),
    });
  }
});
