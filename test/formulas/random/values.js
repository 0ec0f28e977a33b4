'use strict';

// Values of a chosen size. The engine picks its loops by the bits that a tile's values need, so whole
// runs of rows share a limit, and the limits lie on both sides of each point where it might switch.

const { edges, range } = require('../../conformance/inputs');
const { SNAN } = require('../../conformance/model/types');
const { PER_SECOND } = require('../model/times');
const { BOOL, STRING, fits, isDecimal, tenTo } = require('../model/types');

const STRINGS = ['', 'a', 'A', 'ab', 'a b', 'b', '10', '9', 'null', 'é', '日本', '__proto__'];

const SMALL = [2n, 4n, 10n, 128n, 256n, 10_000n];
const BITS = [15, 16, 21, 24, 25, 26, 27, 30, 31, 32, 33, 42, 48, 49, 50, 51, 52, 53, 54];
const LIMITS = [
  ...[...BITS, 61, 62, 63, 64, 65, 96, 125, 126, 127, 128].map((bits) => 1n << BigInt(bits)),
  ...[9, 15, 18, 19, 20, 36, 37, 38].map(tenTo),
];

const someLimit = (random) => random.pick(random.below(3) ? LIMITS : SMALL);

function magnitude(random, limit) {
  const digits = String(limit).length;
  const any = random.bits(130) % limit;
  const unit = tenTo(random.below(digits));
  const ways = [
    () => limit - 1n,
    () => limit - 1n - (BigInt(random.below(3)) % limit),
    () => any,
    () => any,
    () => any >> BigInt(random.below(digits * 3)),
    () => BigInt(random.below(4)) % limit,
    // A multiple of a power of ten, and a tie for a rounding to one.
    () => any - (any % unit),
    () => (any - (any % unit) + unit / 2n) % limit,
  ];
  return random.pick(ways)();
}

function float(random, type, limit) {
  const unit = random.pick([8, 8, 100, 1000]);
  if (limit <= 2n ** 33n) return type.round(Number(magnitude(random, limit)) / unit);
  const edge = random.pick(edges(type.name));
  return limit > 2n ** 64n && edge !== SNAN && random.below(2) ? edge : random.value(type.name);
}

/** Moments at which the zones of times.js set their clocks, by half an hour or across midnight. */
const TRANSITIONS = ['2026-04-04T15:00Z', '2026-10-03T15:30Z', '2006-10-29T02:31Z'];

function nearTransition(random, { unit }) {
  const seconds = Date.parse(random.pick(TRANSITIONS)) / 1000 + (random.below(17) - 8) * 900;
  return BigInt(seconds) * PER_SECOND[unit] - BigInt(random.below(2));
}

/** A value of the type from `-limit` up to just below `limit`, or from 0 if not `signed`. */
function valueOf(random, type, limit = someLimit(random), signed = true) {
  if (type === BOOL) return BigInt(random.below(2));
  if (type === STRING) return random.pick(limit < 10n ? STRINGS.slice(0, 3) : STRINGS);
  if (type.time === 'timestamp' && random.below(2)) return nearTransition(random, type);
  const negative = signed && type.signed !== false && random.below(3) === 0;
  if (type.float) return (negative ? -1 : 1) * float(random, type, limit);
  const most = isDecimal(type) ? tenTo(type.precision ?? 38) : type.max + 1n;
  const value = magnitude(random, limit < most ? limit : most);
  if (!negative) return value;
  return random.below(2) && fits(type, -value - 1n) ? -value - 1n : -value;
}

/** As a literal must be. */
function finiteValueOf(random, type, limit) {
  const value = valueOf(random, type, limit);
  return type.float && !Number.isFinite(value) ? 1.5 : value;
}

const valuesOf = (random, type, count, limit = someLimit(random)) =>
  range(count, () => finiteValueOf(random, type, limit));

module.exports = { SMALL, STRINGS, someLimit, valueOf, finiteValueOf, valuesOf };
