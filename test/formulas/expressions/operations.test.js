'use strict';

// Every element-wise operation is a method. The eager functions are held to the model elsewhere, so
// here they are the measure.

const safe = require('safe-sycl');
const { TABLE, typeOfRole, typesUnder } = require('../../../dist/core/operations');
const { bytesOf, columnsOf } = require('../../conformance/arrays');
const { Random, tuplesOf } = require('../../conformance/inputs');
const { failureOf } = require('../../failure');
const { FULL } = require('../../tier');

const FORMS = Object.entries(TABLE)
  .filter(([, row]) => !row.internal && !row.formulaOnly)
  .flatMap(([name, row]) =>
    ['throwing', 'saturating', 'wrapping']
      .filter((policy) => policy === 'throwing' || row.policies?.includes(policy))
      .map((policy) => ({ name, policy, row })),
  );

const factsOf = ({ code, expression, operands }) => ({ code, expression, operands });

test.each(FORMS)('$policy $name agrees with the eager function', async ({ name, policy, row }) => {
  const under = (owner) => (policy === 'throwing' ? owner : owner[policy]);
  for (const type of typesUnder(policy, row)) {
    const types = row.operands.map((role) => typeOfRole(role, type));
    const tuples = tuplesOf(types, new Random(`${name} ${type}`), 50).slice(0, 200);
    const errors = [];
    const { x } = await safe
      .from({ ...columnsOf(types, tuples) })
      .select((r) => ({ x: under(r[0])[name](...types.slice(1).map((_, i) => r[i + 1])) }), {
        onError: (error) => errors.push(error),
      });

    const eager = (rows) => under(safe)[name](...columnsOf(types, rows));
    const failed = new Set(errors.map(({ index }) => index));
    const wanted = await eager(tuples.filter((_, i) => !failed.has(i)));
    expect([type, x.constructor.name]).toEqual([type, wanted.constructor.name]);
    if (!bytesOf(x).equals(bytesOf(wanted))) expect([type, ...x]).toEqual([type, ...wanted]);
    for (const error of errors.slice(0, FULL ? 10 : 2)) {
      expect(factsOf(error)).toEqual(factsOf(await failureOf(() => eager([tuples[error.index]]))));
    }
  }
});
