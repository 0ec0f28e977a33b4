'use strict';

const { devices, Queue } = require('safe-sycl');
const { buildPacks } = require('../../scripts/build-packs');
const { BUILD_TIMEOUT } = require('./support');

const FILES = ['kernels', 'kernels-errors', 'kernels-context', 'kernels-groups'];
const CASES = FILES.flatMap((file) => require(`../conformance/cases/${file}`));
const hasGpu = devices().some(({ type }) => type === 'gpu');

beforeAll(() => buildPacks(['groups', 'launches', 'unchecked']), BUILD_TIMEOUT);

for (const [selector, group] of [
  ['cpu', describe],
  ['gpu', hasGpu ? describe : describe.skip],
]) {
  group(`on the ${selector}`, () => {
    let queue;
    beforeAll(() => {
      queue = new Queue(selector);
    });
    afterAll(() => queue?.dispose());
    for (const { name, run } of CASES) test(name, () => run(queue));
  });
}
