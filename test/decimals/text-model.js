'use strict';

// What `column` should give, worked out on fractions of bigints. It never reads text.

const fc = require('fast-check');

const ROUNDINGS = ['toward_zero', 'floor', 'ceiling', 'half_away_from_zero', 'half_to_even'];
const abs = (n) => (n < 0n ? -n : n);
const ten = (power) => 10n ** BigInt(power);

/** Undefined if the quotient is not whole and there is no rounding. */
function divide(top, bottom, rounding) {
  const rest = ((top % bottom) + bottom) % bottom;
  const down = (top - rest) / bottom;
  if (rest === 0n) return down;
  const nearest = (upOnTie) => (2n * rest === bottom ? upOnTie : 2n * rest > bottom);
  const up = {
    toward_zero: top < 0n,
    floor: false,
    ceiling: true,
    half_away_from_zero: nearest(top > 0n),
    half_to_even: nearest(down % 2n !== 0n),
  }[rounding];
  return up === undefined ? undefined : down + BigInt(up);
}

/** The float nearest to a fraction, with ties to even. It may be infinite. */
function nearestFloat(top, bottom, type) {
  const [bits, least, limit] = type === 'f32' ? [24n, -149, 2 ** 128] : [53n, -1074, Infinity];
  const over = (power) =>
    power < 0 ? [abs(top) << BigInt(-power), bottom] : [abs(top), bottom << BigInt(power)];
  let power = Math.max(top.toString(2).length - bottom.toString(2).length - 60, least);
  while (divide(...over(power), 'floor') >> bits > 0n) power++;
  const units = Number(divide(...over(power), 'half_to_even'));
  const size = power < 0 ? (units / 2 ** 74) * 2 ** (power + 74) : units * 2 ** power;
  return (top < 0n ? -1 : 1) * (size >= limit ? Infinity : size);
}

function textOf(unscaled, scale) {
  const fraction = String(ten(scale) + (abs(unscaled) % ten(scale))).slice(1);
  return `${unscaled < 0n ? '-' : ''}${abs(unscaled) / ten(scale)}${scale ? '.' : ''}${fraction}`;
}

/** Whole numbers of every length, often beside a power of two or ten, or ending in a tie. */
const wholes = (digits) =>
  fc
    .tuple(
      fc.oneof(
        fc.integer({ min: 1, max: digits }).chain((n) => fc.bigInt(0n, ten(n))),
        fc.constantFrom(7n, 8n, 15n, 16n, 31n, 32n, 53n, 63n, 64n, 127n).map((n) => 1n << n),
        fc.tuple(fc.bigInt(0n, 99n), fc.nat(digits)).map(([n, zeros]) => 5n * n * ten(zeros)),
        fc.nat(digits).map(ten),
      ),
      fc.constantFrom(-1n, 0n, 0n, 1n),
      fc.constantFrom(-1n, 1n),
    )
    .map(([size, nudge, sign]) => (size + nudge) * sign);

const check = (numRuns, ...parts) => fc.assert(fc.property(...parts), { seed: 20261225, numRuns });

module.exports = { ROUNDINGS, abs, check, divide, nearestFloat, ten, textOf, wholes };
