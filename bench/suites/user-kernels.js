'use strict';

const { chainModel, MODELS } = require('../data');
const { once, placed, race, verifyEach, within } = require('../measure');
const { loadPack } = require('../peers/kernels');

const STREAM_LIMITS = { u8: 2, i8: 2, u16: 2, i16: 2, u32: 1.3, i32: 1.3, u64: 1.3, i64: 1.3 };

/** The kernels of bench/kernels/user.cpp. Their targets are for the CPU. */
module.exports = async function userKernels({ queue, gpu, large, row }) {
  const pack = once(() => loadPack('user'));
  async function compare(type, model, [ours, unchecked], most) {
    const [kernels, data] = [await pack(), large(type, 'add')];
    const times = await placed(queue, data, async ({ a, b, out }) => {
      const launch = (name) => () =>
        queue.launch(kernels[`${name}_${type}`], { a, b, result: out }, { range: data.length });
      const contenders = { ours: launch(ours), unchecked: launch(unchecked) };
      await verifyEach(queue, data, out, contenders, model);
      return race(contenders);
    });
    const ratio = within('unchecked', times.ours, times.unchecked, gpu ? undefined : most);
    return { times, ratios: [ratio] };
  }

  for (const [type, most] of Object.entries(STREAM_LIMITS)) {
    await row(`${type} stream`, () => compare(type, MODELS.add, ['stream', 'bare_stream'], most));
  }
  for (const type of ['f32', 'f64']) {
    const chain = (name, most) => compare(type, chainModel(type), [name, 'bare_chain'], most);
    await row(`${type} chain, plain`, () => chain('chain', 3));
    await row(`${type} chain, gathered`, () => chain('gathered_chain', 1.3));
  }
};
