'use strict';

// What numeric_cast must give from one type to each of the twelve.

const {
  abs,
  bitLength,
  divide,
  floatTypes,
  fractionOf,
  integerTypes,
  modes,
  show,
} = require('./types');

function conversionModel(from) {
  const refuse = (to, problem) => `domain: ${problem} in ${from.name} to ${to.name} conversion`;
  const beyond = (to, x) => refuse(to, x < 0 ? 'Underflow' : 'Overflow');
  const fit = (to, x) => (x >= to.min && x <= to.max ? show(x) : beyond(to, x));

  function floatToInteger(to, bits, mode) {
    const value = from.decode(bits);
    if (Number.isNaN(value)) return refuse(to, 'NaN');
    return Number.isFinite(value) ? fit(to, divide(...fractionOf(value), mode)) : beyond(to, value);
  }

  // Rounded as a BigInt, since going through a double would round twice.
  function nearestFloat(to, x) {
    const unit = 1n << BigInt(Math.max(bitLength(abs(x)) - to.digits, 0));
    return Number(divide(x, unit, modes.halfEven) * unit);
  }

  const model = {};
  for (const to of integerTypes) {
    model[`to_${to.name}`] = (a) => {
      if (!from.isFloat) return fit(to, a);
      const answer = floatToInteger(to, a, modes.towardZero);
      const whole = Number.isInteger(from.decode(a));
      return whole || answer.startsWith('domain') ? answer : refuse(to, 'Fraction lost');
    };
    if (from.isFloat)
      model[`round_to_${to.name}`] = (a, _b, _c, mode) => floatToInteger(to, a, mode);
  }
  for (const to of floatTypes) {
    model[`to_${to.name}`] = (a) => {
      const value = from.isFloat ? from.decode(a) : nearestFloat(to, a);
      const overflows = Number.isFinite(value) && !Number.isFinite(to.round(value));
      return overflows ? beyond(to, value) : { type: to, value: to.round(value) };
    };
  }
  return model;
}

module.exports = { conversionModel };
