'use strict';

// Edge grids and seeded random values. A seed is any text, so a case draws the same values on every run.

const { createHash } = require('node:crypto');
const { nearest, rankOf, withRank } = require('./model/exact');
const { SNAN, TYPES } = require('./model/types');

const range = (length, make = (i) => i) => Array.from({ length }, (_, i) => make(i));

/** Lengths around those of a vector, a mask word, a work-group and a page. */
const LENGTHS = [0, 1, 2, 3, 7, 15, 16, 17, 31, 32, 33, 255, 256, 257, 1001, 4095, 4096, 4097];
/** Many tiles on any device, and a multiple of nothing. */
const LARGE = 2 ** 20 + 4099;

class Random {
  #state;

  constructor(seed) {
    this.#state = createHash('sha256').update(seed).digest().readInt32LE() | 1;
  }

  /** Marsaglia's xorshift. */
  #word() {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return this.#state >>> 0;
  }

  below(limit) {
    return Math.floor((this.#word() / 2 ** 32) * limit);
  }

  pick(list) {
    return list[this.below(list.length)];
  }

  bits(count) {
    let value = 0n;
    for (let have = 0; have < count; have += 32) value = (value << 32n) | BigInt(this.#word());
    return BigInt.asUintN(count, value);
  }

  /** Every magnitude is about as likely, or nearly all products would overflow. */
  value(type) {
    const T = TYPES[type];
    const sign = (T.float || T.signed) && this.below(2) ? -1n : 1n;
    if (!T.float) return T.wrap(sign * this.bits(Math.min(1 + this.below(T.bits * 1.2), T.bits)));
    const top = this.pick([
      this.below(8) - 3,
      this.below(14) - 3,
      this.below(140) - 10,
      T.tinyExponent + this.below(T.maxExponent - T.tinyExponent),
    ]);
    return nearest(T, sign * this.bits(T.precision), Math.min(top, T.maxExponent) - T.precision);
  }

  shuffle(list) {
    const result = [...list];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      [result[i], result[j]] = [result[j], result[i]];
    }
    return result;
  }
}

const around = (x) => [x - 1n, x, x + 1n];
const bothSigns = (x) => [x, -x];
const fitting = (T, values) => [...new Set(values)].filter((x) => x >= T.min && x <= T.max);

function integerEdges(T) {
  const powers = [T.bits / 2 - 1, T.bits / 2, T.bits - 2, T.bits - 1, T.bits, 32, 63, 64];
  const root = BigInt(Math.floor(Math.sqrt(Number(T.max))));
  const centres = [1n, BigInt(T.bits), root, ...powers.map((n) => 1n << BigInt(n))];
  return fitting(
    T,
    [...centres.flatMap(around), 3n, 10n, T.max - 1n, T.max / 3n].flatMap(bothSigns),
  );
}

function floatEdges(T) {
  const { tiny, normal, max, precision } = T;
  const [ulp, whole] = [2 ** (1 - precision), 2 ** (precision - 1)];
  const small = [0, tiny, 3 * tiny, normal - tiny, normal, 0.5 - ulp / 4, 0.5, 1 - ulp / 2];
  const large = [1, 1 + ulp, 1.5, 2, 2.5, 3, 10, whole - 0.5, whole + 1, 2 ** 63, max / 2, max];
  return [...[...small, ...large, Infinity].flatMap(bothSigns), NaN, SNAN];
}

/** Few enough to take every pair. */
function edges(type) {
  return TYPES[type].float ? floatEdges(TYPES[type]) : integerEdges(TYPES[type]);
}

/** For one operand: also both sides of every power of two and of ten, and of squares. */
function denseEdges(type) {
  const T = TYPES[type];
  if (T.float) {
    const powers = [7, 8, 15, 16, 31, 32, 63, 64, 127, 128].map((n) => 2 ** n);
    const near = (x) => around(rankOf(T, T.round(x))).map((rank) => withRank(T, rank));
    const halves = powers.flatMap((x) => [x - 1.5, x - 1, x - 0.5, x + 0.5, x + 1]);
    // Where f32 rounds up to infinity, and where exponentials and the gamma function leave the range.
    const limits = [2 ** 128 - 2 ** 103, 26, 35, 36, 88, 89, 90, 100, 171, 172, 709, 710, 711, 740];
    const values = [...[...powers, ...limits].flatMap(near), ...halves.map(T.round)];
    return [...edges(type), ...values.filter(Number.isFinite).flatMap(bothSigns)];
  }
  if (T.bits === 8) return range(256, (i) => T.min + BigInt(i));
  const centres = range(T.bits + 1, BigInt).flatMap((n) => [
    ...[1n << n, 10n ** n, 7n * 10n ** n, ((1n << n) - 1n) ** 2n],
    // Ties of the conversions to f32 and f64.
    ...[24n, 53n].flatMap((p) => [((1n << p) + 1n) << n, ((1n << p) + 3n) << n]),
  ]);
  const toInfinity = 2n ** 128n - 2n ** 103n;
  return fitting(T, [
    ...edges(type),
    ...[...centres, toInfinity].flatMap(around).flatMap(bothSigns),
  ]);
}

/** Rotations and exponents. */
function counts(type) {
  const near = [0n, 8n, 24n, 32n, 64n, 128n, 150n, 277n, 1023n, 1075n, 2098n, 2n ** 31n, 2n ** 32n];
  const T = TYPES[type];
  return fitting(T, [...near.flatMap(around).flatMap(bothSigns), T.min, T.max]);
}

const product = (lists) =>
  lists.reduce((tuples, list) => tuples.flatMap((t) => list.map((x) => [...t, x])), [[]]);

/** Pairs whose sum, difference or product is within a step of a limit. */
function pairsAtLimits(type, random) {
  const T = TYPES[type];
  if (T.float) return [];
  return range(12, () => random.value(type) || 1n).flatMap((b) => {
    const partners = [T.min, T.max].flatMap((limit) => [limit - b, limit + b, limit / b]);
    return fitting(T, partners.flatMap(around)).map((a) => [a, b]);
  });
}

/** Tuples of operands of these types, in a random order. */
function tuplesOf(types, random, randomCount = 500) {
  const [type] = types;
  const drawn = range(randomCount, () => types.map((own) => random.value(own)));
  let grid;
  if (types.length === 1) {
    grid = product([denseEdges(type)]);
  } else if (types.length === 3) {
    const values = edges(type);
    grid = range(2500, () => types.map(() => random.pick(values)));
  } else if (types[1] === type) {
    grid = [...product([edges(type), edges(type)]), ...pairsAtLimits(type, random)];
  } else {
    grid = product([edges(type), counts(types[1])]);
  }
  // A small last operand is a count, an exponent or a divisor that leaves a tie.
  const last = TYPES[types.at(-1)].float ? Number : BigInt;
  const small = drawn
    .slice(0, types.length === 1 ? 0 : 200)
    .map((tuple) => [
      ...tuple.slice(0, -1),
      last(random.below(random.pick([5, TYPES[type].bits]))),
    ]);
  return random.shuffle([...grid, ...drawn, ...small]);
}

module.exports = { LENGTHS, LARGE, Random, range, edges, denseEdges, product, tuplesOf };
