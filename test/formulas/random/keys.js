'use strict';

// Types for keys, and the few values that their rows choose from. Columns of unlike types draw on the same
// worths, among which are some that would match another if they were cut short, wrapped or rounded.

const { DATE, PER_SECOND, timeType } = require('../model/times');
const { BOOL, STRING, fits, scaleOf, tenTo } = require('../model/types');
const { UNITS, ZONES } = require('./times');
const { STRINGS } = require('./values');

const DAY = 86_400n * PER_SECOND.ns;
const LARGE = [255n, 257n, 2n ** 32n + 1n, 2n ** 63n, -(2n ** 63n), 2n ** 64n + 1n, tenTo(37)];

/** Numbers are in hundredths and times in nanoseconds. The first five of each list are the commonest. */
const NUMBERS = [100n, 200n, -100n, 150n, 1n, 300n, -150n, 99n, -(2n ** 127n) * 100n];
NUMBERS.push(...[...LARGE, 2n ** 127n, 2n ** 128n - 1n].map((whole) => whole * 100n));
const TIMES = [DAY, tenTo(9), -DAY, tenTo(6), 1n, -1n, DAY + 1000n, 2n ** 63n - 1n, DAY * 200_000n];
const FLOATS = [-0, 1.5, -1, NaN, 2, Infinity, -Infinity];

/** The value of the type that has this worth, in a list, or an empty list if it has none. */
function exactly(type, worth) {
  const timeUnit = type.unit ? PER_SECOND.ns / PER_SECOND[type.unit] : DAY;
  const [n, d] = type.time ? [worth, timeUnit] : [worth * tenTo(scaleOf(type)), 100n];
  return n % d === 0n && fits(type, n / d) ? [n / d] : [];
}

/** For each of the types, which can be compared with each other, a list of values. */
function choicesOf(random, types) {
  const some = (all) => {
    const common = all.slice(0, random.pick([5, 5, all.length]));
    return random.shuffle(common).slice(0, random.pick([1, 2, 3, 5, all.length]));
  };
  const [type] = types;
  if (type === BOOL) return types.map(() => [0n, 1n]);
  if (type === STRING || type.float) {
    const values = type.float ? [0, ...some(FLOATS)] : some(STRINGS);
    return types.map(() => values);
  }
  const worths = [0n, ...some(type.time ? TIMES : NUMBERS)];
  return types.map((own) => worths.flatMap((worth) => exactly(own, worth)));
}

/** A type that can be compared with this one. */
function comparableTo(draw, type) {
  if (type === STRING || type === BOOL || type.float) return type;
  if (type === DATE) return draw.oneIn(2) ? type : timeType('timestamp', draw.pick(UNITS));
  if (type.time === 'timestamp' && !type.zone && draw.oneIn(4)) return DATE;
  if (type.time) return timeType(type.time, draw.pick(UNITS), type.zone && draw.pick(ZONES));
  const isSettled = type.name !== 'decimal' || type.precision !== undefined;
  return isSettled && draw.oneIn(3) ? type : draw.settled(draw.exactType());
}

module.exports = { choicesOf, comparableTo };
