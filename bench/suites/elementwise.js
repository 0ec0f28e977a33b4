'use strict';

const safe = require('safe-sycl');
const { ELEMENT_TYPES, FACTS } = require('../../dist/core/element-types');
const { chunkLength } = require('../../dist/api/geometry');
const { MODELS, operands } = require('../data');
const { figure, placed, race, verifyEach, within } = require('../measure');

function* cases() {
  for (const type of ELEMENT_TYPES) {
    for (const name of ['add', 'sub', 'mul']) yield [name, type, name];
    if (FACTS[type].float) yield ['div', type, 'mul'];
    else yield ['mul', type, 'full-range'];
  }
}

function uncheckedLimit(name, type, shape) {
  if (FACTS[type].bytes === 16) return name === 'mul' ? undefined : 1.15;
  return shape === 'full-range' && FACTS[type].bytes === 8 ? 2 : 1.1;
}

/** Built-in arithmetic against the same kernel unchecked, the copy bandwidth, and PyTorch. */
module.exports = async function elementwise({
  queue,
  bytes,
  kernels,
  gpu,
  copyRate,
  pytorch,
  rounds,
  wanted,
  report,
}) {
  for (const [name, type, shape] of cases()) {
    const work = `${type} ${name}${shape === 'full-range' ? ', full-range' : ''}`;
    if (!wanted(work)) continue;
    const data = operands(type, shape, bytes);
    const times = await placed(queue, data, async ({ a, b, out }) => {
      const args = { count: data.length, result: out, a, b, a_scalar: 0, b_scalar: 0, serial: 1 };
      const range = data.length / chunkLength(queue.device, [type]);
      const contenders = {
        ours: () => safe[name](a, b, { out, queue }),
        unchecked: () => queue.launch(kernels[`${name}_${type}`], args, { range }),
      };
      await verifyEach(queue, data, out, contenders, MODELS[name]);
      return race(contenders, rounds);
    });

    const share = (100 * 3 * bytes) / times.ours / copyRate;
    const torch = await pytorch.time(name, data, rounds);
    report(work, torch ? { ...times, PyTorch: torch } : times, [
      within(
        'unchecked',
        times.ours,
        times.unchecked,
        gpu ? undefined : uncheckedLimit(name, type, shape),
      ),
      figure('copy bandwidth', share, '%', { least: gpu ? 95 : undefined }),
      ...(torch ? [within('PyTorch', times.ours, torch, 1.03)] : []),
    ]);
  }
};
