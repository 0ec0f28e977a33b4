'use strict';

// Seeded random vectors, each operand chunked and sliced differently, against BigInt arithmetic.

const arrow = require('apache-arrow');
const ops = require('safe-sycl/arrow');
const { Random } = require('../conformance/inputs');
const { failureOf } = require('../failure');
const { limitsOf, read, scattered } = require('./vectors');

const ROUNDS = 25;
const INTEGERS = ['Int', 'Uint'].flatMap((kind) => [8, 16, 32, 64].map((bits) => kind + bits));

function setUp(name) {
  const type = new arrow[name]();
  const { min, max } = limitsOf(type);
  const random = new Random(name);
  const list = (length) => {
    const [edges, nulls] = [random.below(2), random.below(4)];
    return Array.from({ length }, () => {
      if (random.below(8) < nulls) return null;
      if (edges && random.below(25) === 0) return random.below(2) ? min : max;
      return BigInt(random.below(3) - (type.isSigned ? 1 : 0));
    });
  };
  const cases = Array.from({ length: ROUNDS }, (_, round) => {
    const length = round < 2 ? round : random.below(150);
    return [list(length), list(length)];
  });
  const fits = (x) => x === null || (x >= min && x <= max);
  return { type, min, max, fits, cases, vector: (values) => scattered(random, type, values) };
}

const zip = (a, b, f) => a.map((x, i) => (x === null || b[i] === null ? null : f(x, b[i])));
const each = (list, f) => list.map((x) => (x === null ? null : f(x)));
const present = (list) => list.filter((x) => x !== null);
const total = (list) => present(list).reduce((a, b) => a + b, 0n);

async function expectExact(promise, exact, fits) {
  const index = exact.findIndex((x) => !fits(x));
  if (index < 0) {
    const result = await promise;
    expect(read(result)).toEqual(exact);
    expect(result.nullCount).toBe(exact.length - present(exact).length);
    return;
  }
  const error = await failureOf(() => promise);
  const kind = exact[index] > 0n ? 'overflow' : 'underflow';
  expect(error).toMatchObject({ kind, index, workItem: index, file: __filename });
  expect(error.message).toContain(`on thread ${index} at`);
}

test.each(INTEGERS)('add of %s, with vectors and scalars', async (name) => {
  const { fits, cases, vector } = setUp(name);
  for (const [a, b] of cases) {
    await expectExact(
      ops.add(vector(a), vector(b)),
      zip(a, b, (x, y) => x + y),
      fits,
    );
    await expectExact(
      ops.add(vector(a), 1),
      each(a, (x) => x + 1n),
      fits,
    );
  }
});

describe.each(['Int8', 'Uint64'])('%s', (name) => {
  const { type, min, max, fits, cases, vector } = setUp(name);
  const wrap = (x) => (type.isSigned ? BigInt.asIntN : BigInt.asUintN)(type.bitWidth, x);

  test('a scalar on the left', async () => {
    for (const [a] of cases) {
      await expectExact(
        ops.sub(2n, vector(a)),
        each(a, (x) => 2n - x),
        fits,
      );
    }
  });

  test('policies', async () => {
    for (const [a, b] of cases) {
      const exact = zip(a, b, (x, y) => x - y);
      const under = (policy) => ops[policy].sub(vector(a), vector(b));
      const clamped = each(exact, (x) => (x < min ? min : x > max ? max : x));
      expect(read(await under('saturating'))).toEqual(clamped);
      expect(read(await under('wrapping'))).toEqual(each(exact, wrap));
      await expectExact(
        under('checked'),
        each(exact, (x) => (fits(x) ? x : null)),
        fits,
      );
      const { values, overflowed } = await under('overflowing');
      expect(read(values)).toEqual(each(exact, wrap));
      expect(read(overflowed)).toEqual(each(exact, (x) => !fits(x)));
    }
  });

  test('three vectors', async () => {
    for (const [a, b] of cases) {
      const c = a.toReversed().map((x) => (x === 0n ? null : x));
      const exact = zip(
        zip(a, b, (x, y) => x * y),
        c,
        (x, y) => x / y,
      );
      await expectExact(ops.mulDiv(vector(a), vector(b), vector(c)), exact, fits);
    }
  });

  test('reductions', async () => {
    for (const [a, b] of cases) {
      const sorted = present(a).sort((x, y) => Number(x - y));
      const element = (x) => (x === undefined ? null : type.bitWidth === 64 ? x : Number(x));
      expect(await ops.sum(vector(a))).toBe(total(a));
      expect(await ops.dot(vector(a), vector(b))).toBe(total(zip(a, b, (x, y) => x * y)));
      expect(await ops.min(vector(a))).toBe(element(sorted[0]));
      expect(await ops.max(vector(a))).toBe(element(sorted.at(-1)));
      if (type.bitWidth === 64) continue;
      const mean = sorted.length === 0 ? null : Number(total(a)) / sorted.length;
      expect(await ops.mean(vector(a))).toBe(mean);
    }
  });

  test('cumsum', async () => {
    for (const [a] of cases) {
      let sum = 0n;
      const input = vector(a);
      await expectExact(
        ops.cumsum(input),
        each(a, (x) => (sum += x)),
        fits,
      );
      expect(read(input)).toEqual(a);
    }
  });
});

test('a predicate gives a Bool vector', async () => {
  const { cases, vector } = setUp('Uint8');
  for (const [a] of cases) {
    const expected = each(a, (x) => x !== 0n && (x & (x - 1n)) === 0n);
    expect(read(await ops.hasSingleBit(vector(a)))).toEqual(expected);
  }
});
