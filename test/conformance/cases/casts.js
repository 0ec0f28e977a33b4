'use strict';

// Conversions between all twelve types, under every rounding.

const { cast } = require('safe-sycl');
const { forTypes } = require('../define');
const { conform } = require('../expect');
const { tuplesOf } = require('../inputs');
const model = require('../model');
const { ROUNDINGS } = require('../model/exact');
const { ALL, TYPES } = require('../model/types');

module.exports = ALL.flatMap((to) =>
  forTypes(ALL, 'cast', `to ${to}`, async ({ queue, type, random }) => {
    const tuples = tuplesOf([type], random, 200);
    for (const rounding of [undefined, ...(TYPES[to].float ? ['half_to_even'] : ROUNDINGS)]) {
      const subject = {
        call: ([a], options) => cast(a, to, { queue, rounding, ...options }),
        types: [type],
        resultType: to,
        model: (x) => model.cast(type, to, x, rounding),
      };
      // A rounding has nothing to do to an integer, so a few elements show that it does nothing.
      const some = rounding && !TYPES[type].float ? [[0n], ...tuples.slice(0, 50)] : tuples;
      await conform(subject, some, random, rounding ? 3 : undefined);
    }
  }),
);
