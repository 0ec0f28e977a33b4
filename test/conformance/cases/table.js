'use strict';

// Every row of the table of operations, at every type that it takes.

const safe = require('safe-sycl');
const { TABLE, typeOfSlot } = require('../../../dist/core/operations');
const { bitmap } = require('../arrays');
const { forTypes } = require('../define');
const { conform } = require('../expect');
const { tuplesOf } = require('../inputs');
const { modelOf } = require('../model');
const { abs, rankOf, ROUNDINGS } = require('../model/exact');
const { SNAN, TYPES } = require('../model/types');

const field = (name) => async (a, options) => (await safe.removeTrailingZeros(a, options))[name];

const formula = (name) => async (a, b, options) => {
  const { validity = bitmap(a.length, () => true), queue } = options;
  const table = safe.from({ a: { values: a, validity }, b });
  return (await table.select((r) => ({ result: r.a[name](r.b) }), { queue })).result.values;
};

/** The public way to each row that has no export of its own. */
const INTERNAL = {
  least: formula('least'),
  greatest: formula('greatest'),
  wideningAdd: safe.widening.add,
  wideningMul: safe.widening.mul,
  trimmedNumber: field('trimmedNumber'),
  numberOfRemovedZeros: field('numberOfRemovedZeros'),
};

/** The units in the last place that a function may be off by. Every other result is exact. */
const ULPS = Object.fromEntries(
  Object.entries({
    4: `sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2
      log10 log1p cbrt pow hypot erf`,
    10: 'erfc tgamma lgamma',
  }).flatMap(([ulps, names]) => names.split(/\s+/).map((name) => [name, BigInt(ulps)])),
);

function agreement(name, T) {
  // C leaves open which of two zeros is the smaller.
  if (name === 'fmin' || name === 'fmax') return (got, wanted) => got === wanted;
  if (!ULPS[name]) return undefined;
  return (got, wanted, [x]) => {
    if (got !== wanted && abs(rankOf(T, got) - rankOf(T, wanted)) <= ULPS[name]) return true;
    // lgamma crosses zero between the negative integers, where only its absolute error is small.
    return name === 'lgamma' && x < 0 && Math.abs(got - wanted) < 2 ** (5 - T.precision);
  };
}

/** C leaves open whether these ignore a signalling NaN as they do a quiet one. */
const OPEN_FOR_SNAN = ['pow', 'hypot', 'fmin', 'fmax'];
/** Their model is a long series. */
const SLOW = ['erf', 'erfc', 'tgamma', 'lgamma'];

function casesOf(name, row) {
  const roundings = row.rounds ? [undefined, ...ROUNDINGS] : [undefined];
  return roundings.flatMap((rounding) => {
    const claim = `matches the model${rounding ? ` with ${rounding}` : ''}`;
    return forTypes(row.types, name, claim, ({ queue, type, random }) => {
      const plain = modelOf(name, type);
      const copy = (a, options) => safe.cast(a, type, options);
      const operation = name === 'identity' ? copy : (INTERNAL[name] ?? safe[name]);
      const types = row.operands.map((slot) => typeOfSlot(slot, type));
      const tuples = tuplesOf(types, random, SLOW.includes(name) ? 150 : undefined).filter(
        (tuple) => !(OPEN_FOR_SNAN.includes(name) && tuple.includes(SNAN)),
      );
      const subject = {
        call: (operands, options) => operation(...operands, { queue, rounding, ...options }),
        types,
        resultType: typeOfSlot(row.result, type),
        model: rounding ? (...operands) => plain(...operands, rounding) : plain,
        agree: agreement(name, TYPES[type]),
      };
      return conform(subject, tuples, random, row.tuned ? 40 : undefined);
    });
  });
}

module.exports = Object.entries(TABLE).flatMap(([name, row]) => casesOf(name, row));
