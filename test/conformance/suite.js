'use strict';

// Runs the cases under Jest. A kernel is compiled once in each process, so the test files divide the
// cases by element type, and no two of them share a kernel.

const { devices, Queue } = require('safe-sycl');
const { casesFor } = require('./define');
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

function describeCases(cases) {
  const hasGpu = devices().some(({ type }) => type === 'gpu');

  for (const [selector, group] of [
    ['host:0', describe],
    [syclCpu(), describe],
    ['gpu', hasGpu ? describe : describe.skip],
  ]) {
    group(`on ${selector}`, () => {
      let queue;
      beforeAll(() => {
        queue = new Queue(selector);
      });
      afterAll(() => queue?.dispose());
      for (const { name, run } of casesFor(selector, cases)) test(name, () => run(queue));
    });
  }
}

function describeTypes(...types) {
  describeCases(CASES.filter((one) => types.includes(typeOf(one))));
}

module.exports = { describeCases, describeTypes };
