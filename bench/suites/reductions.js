'use strict';

const assert = require('node:assert');
const safe = require('safe-sycl');
const { FACTS, FLOATS, INTEGERS } = require('../../dist/core/element-types');
const { MODELS, total } = require('../data');
const { figure, placed, race, within } = require('../measure');

// Every float operand is a whole number of these, so its exact sum is a bigint.
const FLOAT_STEP = 2 ** -54;

function expected(name, data) {
  const { bytes, float } = FACTS[data.type];
  if (float) {
    // A total of the f32 operands is exact as an f64, so it is not rounded twice.
    const nearest = Number(total(data, (x) => BigInt(x / FLOAT_STEP))) * FLOAT_STEP;
    return bytes === 4 ? Math.fround(nearest) : nearest;
  }
  if (name === 'sum') return total(data, (x) => x);
  if (name === 'dot') return total(data, MODELS.mul);
  const values = data.pattern.map(([x]) => x);
  const extreme = values.reduce((x, y) => (x < y === (name === 'min') ? x : y));
  return bytes < 8 ? Number(extreme) : extreme;
}

function* cases() {
  for (const type of INTEGERS) {
    for (const name of ['sum', 'dot']) {
      yield [`${type} ${name}`, name, type, FACTS[type].bytes < 8 ? 'mul' : 'money'];
      yield [`${type} ${name}, full-range`, name, type, 'add'];
    }
    for (const name of ['min', 'max']) yield [`${type} ${name}`, name, type, 'add'];
  }
  for (const type of FLOATS) {
    yield [`${type} sum`, 'sum', type, 'add'];
    yield [`${type} sum, mixed signs`, 'sum', type, 'mixed signs'];
  }
}

async function reduction(bench, name, type, shape) {
  const { queue, host, gpu, bytes, rounds } = bench;
  const copyRate = host ? undefined : await bench.copyRate();
  const data = bench.large(type, shape);
  const count = name === 'dot' ? 2 : 1;
  const times = await placed(queue, data, async ({ a, b }) => {
    const arrays = [a, b].slice(0, count);
    const ours = () => safe[name](...arrays, { queue });
    assert.strictEqual(await ours(), expected(name, data));
    return race({ ours, reading: host ? bench.floor().reading(arrays) : undefined }, rounds);
  });

  const { float, bytes: width } = FACTS[type];
  if (host)
    return { times, ratios: [within('reading', times.ours, times.reading, float ? 1.5 : 1.2)] };
  const least = gpu && !float && width <= 8 && ['sum', 'dot'].includes(name) ? 85 : undefined;
  const share = (100 * count * bytes) / times.ours / copyRate;
  return { times, ratios: [figure('copy bandwidth', share, '%', { least })] };
}

/**
 * Exact totals and extremes, against only reading the operands, or off the host against copying.
 * The operands of `sum` and `dot` are money, or half the width of a narrow type, unless full-range.
 */
module.exports = async function reductions(bench) {
  for (const [work, ...what] of cases()) await bench.row(work, () => reduction(bench, ...what));
};
