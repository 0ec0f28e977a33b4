'use strict';

// Every row of the table of operations, at every type that it takes.

const safe = require('safe-sycl');
const { TABLE, typeOfRole } = require('../../../dist/core/operations');
const { bitmap } = require('../arrays');
const { forTypes } = require('../define');
const { conform } = require('../expect');
const { tuplesOf } = require('../inputs');
const { modelOf } = require('../model');
const { ULPS, within } = require('../model/accuracy');
const { ROUNDINGS } = require('../model/exact');
const { SNAN, TYPES } = require('../model/types');

const field = (name) => async (a, options) => (await safe.removeTrailingZeros(a, options))[name];

const formula = (name) => async (a, b, options) => {
  const { validity = bitmap(a.length, () => true), queue } = options;
  const table = safe.from({ a: { values: a, validity }, b: { values: b, validity } });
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

function agreement(name, T) {
  // C leaves open which of two zeros is the smaller.
  if (name === 'fmin' || name === 'fmax') return (got, wanted) => got === wanted;
  return ULPS[name] && within(ULPS[name], name, T);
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
      const types = row.operands.map((role) => typeOfRole(role, type));
      const tuples = tuplesOf(types, random, SLOW.includes(name) ? 150 : undefined).filter(
        (tuple) => !(OPEN_FOR_SNAN.includes(name) && tuple.includes(SNAN)),
      );
      const subject = {
        call: (operands, options) => operation(...operands, { queue, rounding, ...options }),
        types,
        resultType: typeOfRole(row.result, type),
        model: rounding ? (...operands) => plain(...operands, rounding) : plain,
        agree: agreement(name, TYPES[type]),
      };
      return conform(subject, tuples, random, row.tuned ? 40 : undefined);
    });
  });
}

module.exports = Object.entries(TABLE).flatMap(([name, row]) => casesOf(name, row));
