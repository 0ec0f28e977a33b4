'use strict';

// The policies. They judge a whole array in one call, so at 8 bits they are given every pair.

const safe = require('safe-sycl');
const { TABLE, POLICIES, typesUnder } = require('../../../dist/core/operations');
const { bitmap, columnsOf } = require('../arrays');
const { forTypes } = require('../define');
const { expectFailure, expectSame, expectValues, shownOperands } = require('../expect');
const { denseEdges, product, tuplesOf } = require('../inputs');
const { modelOf, underPolicy } = require('../model');
const { failed, TYPES } = require('../model/types');

const MASKS = { overflowing: 'overflowed', checked: 'validity' };

async function expectPolicy({ queue, type, name, policy }, tuples, outcomes, isPresent) {
  const validity = isPresent && bitmap(tuples.length, isPresent);
  const result = await safe[policy][name](...columnsOf([type, type], tuples), { queue, validity });
  const blank = { value: TYPES[type].zero, bit: false };
  const wanted = outcomes.map((outcome, i) => (!isPresent || isPresent(i) ? outcome : blank));
  const values = wanted.map(({ value }) => value);
  expectValues(MASKS[policy] ? result.values : result, type, values, { tuples });
  if (!MASKS[policy]) return;
  const mask = bitmap(wanted.length, (i) => wanted[i].bit);
  expectSame(result[MASKS[policy]], mask, `the mask of ${policy}`);
}

async function checkPolicy(subject, tuples, plain, random) {
  const { queue, type, name, policy } = subject;
  const outcomes = plain.map((outcome) => underPolicy(policy, outcome));
  const defined = (_, i) => !failed(outcomes[i]);
  await expectPolicy(subject, tuples.filter(defined), outcomes.filter(defined));

  const [some, theirs] = [tuples.slice(0, 2003), outcomes.slice(0, 2003)];
  const present = theirs.map((outcome) => !failed(outcome) && random.below(4) > 0);
  await expectPolicy(subject, some, theirs, (i) => present[i]);

  const index = outcomes.findIndex(failed);
  if (index < 0) return;
  const call = safe[policy][name](...columnsOf([type, type], tuples), { queue });
  await expectFailure(call, outcomes[index], index, shownOperands([type, type], tuples[index]));
}

/** The throwing form has kernels of its own, which must also get every pair that fits right. */
async function checkThrowing({ queue, type, name }, tuples, plain) {
  const fits = (_, i) => !failed(plain[i]);
  const result = await safe[name](...columnsOf([type, type], tuples.filter(fits)), { queue });
  expectValues(result, type, plain.filter(fits), { tuples: tuples.filter(fits) });
}

module.exports = Object.entries(TABLE)
  .filter(([, row]) => row.policies)
  .flatMap(([name, row]) =>
    forTypes(row.types, name, 'follows each policy', async ({ queue, type, random }) => {
      const tuples =
        TYPES[type].bits === 8
          ? random.shuffle(product([denseEdges(type), denseEdges(type)]))
          : tuplesOf([type, type], random, 2000);
      const model = modelOf(name, type);
      const plain = tuples.map(([a, b]) => model(a, b));
      for (const policy of POLICIES.filter((one) => typesUnder(one, row).includes(type))) {
        const check = policy === 'throwing' ? checkThrowing : checkPolicy;
        await check({ queue, type, name, policy }, tuples, plain, random);
      }
    }),
  );
