'use strict';

// Compares what a device gave with what the model says.

const assert = require('node:assert/strict');
const { inspect } = require('node:util');
const { DomainError, OverflowError, UnderflowError } = require('safe-sycl');
const { ARRAYS, bitmap, bytesOf, columnsOf, toJavaScript, unpack } = require('./arrays');
const { range } = require('./inputs');
const { failed, TYPES } = require('./model/types');

const CLASSES = { overflow: OverflowError, underflow: UnderflowError, domain: DomainError };
const show = (value) => inspect(value, { breakLength: Infinity });

/** `agree(got, wanted, operands)` may allow a difference, and `tuples` name the operands in a report. */
function expectValues(array, type, wanted, { tuples, agree } = {}) {
  assert.ok(
    array instanceof ARRAYS[type],
    `wanted an array of ${type}, got ${array?.constructor.name}`,
  );
  assert.equal(array.length, wanted.length);
  const got = unpack(type, array);
  const wrong = range(got.length).filter(
    (i) => !Object.is(got[i], wanted[i]) && !agree?.(got[i], wanted[i], tuples?.[i]),
  );
  if (wrong.length === 0) return;
  const lines = wrong
    .slice(0, 3)
    .map(
      (i) => `at ${i} ${show(tuples?.[i] ?? [])}: got ${show(got[i])}, wanted ${show(wanted[i])}`,
    );
  assert.fail(`${wrong.length} of ${got.length} wrong; ${lines.join('; ')}`);
}

/** Bit for bit, and quick on large arrays. */
function expectSame(array, wanted, what = 'the result') {
  assert.equal(array.constructor, wanted.constructor);
  assert.equal(
    array.length,
    wanted.length,
    `${what} has ${array.length} of ${wanted.length} elements`,
  );
  const [got, right] = [bytesOf(array), bytesOf(wanted)];
  if (got.equals(right)) return;
  const i = Math.floor(got.findIndex((byte, at) => byte !== right[at]) / array.BYTES_PER_ELEMENT);
  assert.fail(`${what}, at ${i} of ${array.length}: got ${array.at(i)}, wanted ${wanted.at(i)}`);
}

/** `operands` are as the package shows them. Without any, they are not compared. */
async function expectFailure(promise, { kind, expression }, index, operands) {
  const subject = `${show(operands ?? [])} at ${index}`;
  const error = await promise.then(
    (result) =>
      assert.fail(`${subject}: got ${result?.at?.(index) ?? result}, wanted ${expression}`),
    (reason) => reason,
  );
  const code = `ERR_${kind.toUpperCase()}`;
  const wanted = { kind, code, expression, index, workItem: index, ...(operands && { operands }) };
  const got = Object.fromEntries(Object.keys(wanted).map((key) => [key, error[key]]));
  assert.deepEqual(got, wanted, `${subject}: got ${error}, wanted ${kind}: ${expression}`);
  assert.ok(error instanceof CLASSES[kind], `${subject}: ${error.name} for ${kind}`);
}

const shownOperands = (types, tuple) => tuple.map((x, i) => toJavaScript(types[i], x));

/** Some of each wording. One call reports one failure, so they cannot all be tried at once. */
function sampleFailures(elements, most) {
  const seen = new Map();
  return elements.filter(({ outcome: { expression } }) => {
    seen.set(expression, (seen.get(expression) ?? 0) + 1);
    return seen.get(expression) <= most;
  });
}

/**
 * Holds an element-wise operation to its model: the tuples that succeed; all of them, with nulls
 * over those that fail; and failures, each among good elements and ahead of another.
 * `call(operands, options)` runs it, on operands of `types` for a result of `resultType`.
 */
async function conform(subject, tuples, random, samples = 12) {
  const { call, types, resultType, model, agree } = subject;
  const all = tuples.map((tuple) => ({ tuple, outcome: model(...tuple) }));
  const good = all.filter(({ outcome }) => !failed(outcome));
  const bad = all.filter(({ outcome }) => failed(outcome));
  const tuplesIn = (elements) => elements.map(({ tuple }) => tuple);
  const run = (elements, options) => call(columnsOf(types, tuplesIn(elements)), options);
  assert.ok(good.length > 0, 'no input succeeds');

  const values = good.map(({ outcome }) => outcome);
  expectValues(await run(good), resultType, values, { tuples: tuplesIn(good), agree });

  const present = all.map(({ outcome }) => !failed(outcome) && random.below(8) > 0);
  const validity = bitmap(all.length, (i) => present[i]);
  const masked = all.map(({ outcome }, i) => (present[i] ? outcome : TYPES[resultType].zero));
  expectValues(await run(all, { validity }), resultType, masked, { tuples, agree });

  for (const element of sampleFailures(bad, samples)) {
    const before = range(random.below(40), () => random.pick(good));
    const after = range(random.below(8), () => random.pick(random.pick([good, bad])));
    const operands = shownOperands(types, element.tuple);
    await expectFailure(
      run([...before, element, ...after]),
      element.outcome,
      before.length,
      operands,
    );
  }

  if (bad.length === 0) return;
  // A failure under a null must not hide a later one, nor be blamed for it.
  const last = bad.at(-1);
  const index = all.indexOf(last);
  const butLast = bitmap(all.length, (i) => present[i] || i === index);
  const operands = shownOperands(types, last.tuple);
  await expectFailure(run(all, { validity: butLast }), last.outcome, index, operands);
}

module.exports = {
  expectValues,
  expectSame,
  expectFailure,
  shownOperands,
  conform,
};
