'use strict';

const { MODELS, operands } = require('../data');
const { placed, race, verifyEach, within } = require('../measure');

const STREAM_LIMITS = { u8: 2, i8: 2, u16: 2, i16: 2, u32: 1.3, i32: 1.3, u64: 1.3, i64: 1.3 };

function chainModel(type) {
  const round = type === 'f32' ? Math.fround : (x) => x;
  return (x, k) => {
    for (let step = 0; step < 128; step++) x = round(round(x * k) + k);
    return x;
  };
}

/** The kernels of bench/kernels/user.cpp. Their targets are for the CPU. */
module.exports = async function userKernels({ queue, bytes, kernels, gpu, wanted, report }) {
  const compare = (data, model, names, rounds) =>
    placed(queue, data, async ({ a, b, out }) => {
      const contenders = {};
      for (const [label, name] of Object.entries(names)) {
        const kernel = kernels[`${name}_${data.type}`];
        contenders[label] = () =>
          queue.launch(kernel, { a, b, result: out }, { range: data.length });
      }
      await verifyEach(queue, data, out, contenders, model);
      return race(contenders, rounds);
    });
  const limit = (most) => (gpu ? undefined : most);

  for (const [type, most] of Object.entries(STREAM_LIMITS)) {
    if (!wanted(`${type} stream`)) continue;
    const names = { ours: 'stream', unchecked: 'bare_stream' };
    const times = await compare(operands(type, 'add', bytes), MODELS.add, names);
    report(`${type} stream`, times, [
      within('unchecked', times.ours, times.unchecked, limit(most)),
    ]);
  }
  for (const type of ['f32', 'f64'].filter((candidate) => wanted(`${candidate} chain`))) {
    const names = { plain: 'chain', gathered: 'gathered_chain', unchecked: 'bare_chain' };
    const { unchecked, ...ours } = await compare(
      operands(type, 'add', bytes),
      chainModel(type),
      names,
      7,
    );
    for (const [style, most] of [
      ['plain', 3],
      ['gathered', 1.3],
    ]) {
      const times = { ours: ours[style], unchecked };
      report(`${type} chain, ${style}`, times, [
        within('unchecked', times.ours, unchecked, limit(most)),
      ]);
    }
  }
};
