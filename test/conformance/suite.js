'use strict';

// Runs the cases under Jest. A kernel is compiled once in each process, so the test files divide the
// cases by element type, and no two of them share a kernel.

const { devices, Queue } = require('safe-sycl');
const { FULL } = require('../tier');
const { syclCpu } = require('./sycl-cpu');

const FILES = [
  'table',
  'policies',
  'casts',
  'bounds',
  'shapes',
  'reductions',
  'float-reductions',
  'float-accuracy',
  'magnitudes',
  'masks',
  'signals',
  'pitfalls',
];
const CASES = FILES.flatMap((file) => require(`./cases/${file}`));

const typeOf = ({ name }) => /^\w+ (\w+):/.exec(name)[1];

/** Most of a case's time on the SYCL device goes into compiling its kernel, so a few stand for all. */
const USUAL_ON_SYCL =
  /^(add (i8|f64)|mul (u32|i128)|sum i64|min i8|(cumsum|mulDiv|lt) i64|div f32):|^cast i16: to (u8|f32)|^sum f64: with dot and mean/;

/** These types meet the model in every operation, and leave the other cases to their neighbours. */
const ONLY_IN_FULL = /^\w+ (u8|i16|u32|u64|u128): (?!matches the model$)/;

function describeCases(cases, onSycl = cases) {
  const hasGpu = devices().some(({ type }) => type === 'gpu');

  for (const [selector, group, chosen] of [
    ['host:0', describe, cases],
    [syclCpu(), describe, onSycl],
    ['gpu', hasGpu ? describe : describe.skip, cases],
  ]) {
    group(`on ${selector}`, () => {
      let queue;
      beforeAll(() => {
        queue = new Queue(selector);
      });
      afterAll(() => queue?.dispose());
      for (const { name, run } of chosen) test(name, () => run(queue));
    });
  }
}

function describeTypes(...types) {
  const cases = CASES.filter((one) => types.includes(typeOf(one)));
  describeCases(
    cases.filter(({ name }) => FULL || !ONLY_IN_FULL.test(name)),
    cases.filter(({ name }) => FULL || USUAL_ON_SYCL.test(name)),
  );
}

module.exports = { describeCases, describeTypes };
