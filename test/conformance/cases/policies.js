'use strict';

// The policies. They judge a whole array in one call, so at 8 bits they are given every pair.

const safe = require('safe-sycl');
const { TABLE, typesUnder } = require('../../../dist/core/operations');
const { bitmap, columnsOf } = require('../arrays');
const { forTypes } = require('../define');
const { expectFailure, expectSame, expectValues, shownOperands } = require('../expect');
const { denseEdges, product, tuplesOf } = require('../inputs');
const { modelOf, underPolicy } = require('../model');
const { ROUNDINGS } = require('../model/exact');
const { failed, TYPES } = require('../model/types');

const BITMAPS = { overflowing: 'overflowed', checked: 'validity' };

async function expectPolicy({ call, type, policy }, tuples, outcomes, isPresent) {
  const validity = isPresent && bitmap(tuples.length, isPresent);
  const result = await call(tuples, validity);
  const blank = { value: TYPES[type].zero, bit: false };
  const wanted = outcomes.map((outcome, i) => (!isPresent || isPresent(i) ? outcome : blank));
  const values = wanted.map(({ value }) => value);
  expectValues(BITMAPS[policy] ? result.values : result, type, values, { tuples });
  if (!BITMAPS[policy]) return;
  const bits = bitmap(wanted.length, (i) => wanted[i].bit);
  expectSame(result[BITMAPS[policy]], bits, `the bitmap of ${policy}`);
}

async function checkPolicy(subject, tuples, plain, random) {
  const { call, types, policy } = subject;
  const outcomes = plain.map((outcome) => underPolicy(policy, outcome));
  const defined = (_, i) => !failed(outcomes[i]);
  await expectPolicy(subject, tuples.filter(defined), outcomes.filter(defined));

  const [some, theirs] = [tuples.slice(0, 2003), outcomes.slice(0, 2003)];
  const present = theirs.map((outcome) => !failed(outcome) && random.below(4) > 0);
  await expectPolicy(subject, some, theirs, (i) => present[i]);

  const index = outcomes.findIndex(failed);
  if (index < 0) return;
  await expectFailure(call(tuples), outcomes[index], index, shownOperands(types, tuples[index]));
}

/** The throwing form has loops of its own, which must also get every pair that fits right. */
async function checkThrowing({ call, type }, tuples, plain) {
  const fits = (_, i) => !failed(plain[i]);
  const good = tuples.filter(fits);
  expectValues(await call(good), type, plain.filter(fits), { tuples: good });
}

module.exports = Object.entries(TABLE)
  .filter(([, row]) => row.policies)
  .flatMap(([name, row]) =>
    forTypes(row.types, name, 'follows each policy', async ({ queue, type, random }) => {
      const types = row.operands.map(() => type);
      const tuples =
        TYPES[type].bits === 8 && types.length === 2
          ? random.shuffle(product(types.map(denseEdges)))
          : tuplesOf(types, random, 2000);
      const model = modelOf(name, type);
      const policies = ['throwing', ...row.policies];
      for (const rounding of row.rounds ? ROUNDINGS : [undefined]) {
        const plain = tuples.map((tuple) => model(...tuple, rounding));
        for (const policy of policies.filter((one) => typesUnder(one, row).includes(type))) {
          const operation = (safe[policy] ?? safe)[name];
          const call = (some, validity) =>
            operation(...columnsOf(types, some), { queue, rounding, validity });
          const check = policy === 'throwing' ? checkThrowing : checkPolicy;
          await check({ call, type, types, policy }, tuples, plain, random);
        }
      }
    }),
  );
