'use strict';

const safe = require('safe-sycl');
const { ELEMENT_TYPES, FACTS } = require('../../dist/core/element-types');
const { halfToEven, MODELS } = require('../data');
const { figure, placed, race, verifyEach, within } = require('../measure');

function* cases() {
  for (const type of ELEMENT_TYPES) {
    for (const name of ['add', 'sub', 'mul']) yield [name, type, name];
    if (FACTS[type].float) yield ['div', type, 'mul'];
    else yield ['mul', type, 'full-range'];
  }
}

async function arithmetic(bench, name, type, shape) {
  const { queue, host, gpu, bytes, rounds } = bench;
  const copyRate = host ? undefined : await bench.copyRate();
  const [floor, data] = [await bench.floor(), bench.large(type, shape)];
  const times = await placed(queue, data, async ({ a, b, out }) => {
    const contenders = {
      ours: () => safe[name](a, b, { out, queue }),
      unchecked: floor.unchecked(name, { ...data, a, b, out }),
    };
    await verifyEach(queue, data, out, contenders, MODELS[name]);
    return race(contenders, rounds);
  });

  const most = host && name !== 'div' ? 1.1 : undefined;
  const ratios = [within('unchecked', times.ours, times.unchecked, most)];
  if (copyRate) {
    const share = (100 * 3 * bytes) / times.ours / copyRate;
    ratios.push(figure('copy bandwidth', share, '%', { least: gpu ? 95 : undefined }));
  }
  const torch = await bench.pytorch.time(name, data, rounds);
  if (!torch) return { times, ratios };
  ratios.push(within('PyTorch', times.ours, torch, 1.03));
  return { times: { ...times, PyTorch: torch }, ratios };
}

// The product is by a scalar too, so that both calls read one array and write one.
async function mulDiv({ queue, host, large, rounds }) {
  const data = large('i64', 'money');
  const [rate, unit] = [10_825n, 10_000n];
  const times = await placed(queue, data, async ({ a, out }) => {
    const ours = () => safe.mulDiv(a, rate, unit, { rounding: 'half_to_even', out, queue });
    const mul = () => safe.mul(a, rate, { out, queue });
    await verifyEach(queue, data, out, { ours }, (x) => halfToEven(x * rate, unit));
    await verifyEach(queue, data, out, { mul }, (x) => x * rate);
    return race({ ours, mul }, rounds);
  });
  return { times, ratios: [within('mul', times.ours, times.mul, host ? 2 : undefined)] };
}

/** Built-in arithmetic against the same work unchecked, and on a GPU against copying and PyTorch. */
module.exports = async function elementwise(bench) {
  for (const [name, type, shape] of cases()) {
    const work = `${type} ${name}${shape === 'full-range' ? ', full-range' : ''}`;
    await bench.row(work, () => arithmetic(bench, name, type, shape));
  }
  await bench.row('i64 mulDiv, money', () => mulDiv(bench));
};
