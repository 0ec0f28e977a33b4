'use strict';

const { devices, Queue } = require('safe-sycl');
const { chainModel, MODELS, operands } = require('../data');
const { figure, inProcess, median, once, race, verifyEach, within } = require('../measure');
const { loadPack } = require('../peers/kernels');

const INTEGERS = ['u8', 'i8', 'u16', 'i16', 'u32', 'i32', 'u64', 'i64'];
const CHAIN_BYTES = 2 ** 21;

/** The kernels of bench/kernels/user.cpp, on the host's own threads and on the SYCL CPU device. */
module.exports = async function hostKernels({ queue, large, rounds, row }) {
  const pack = once(() => loadPack('user'));
  const sycl = once(
    () => new Queue(devices().find(({ type, backend }) => type === 'cpu' && backend !== 'host')),
  );

  async function compare(name, data, model) {
    const [kernel, { a, b, out, length: range }] = [(await pack())[name], data];
    let handedOver = 0;
    const onTiming = ({ device }) => (handedOver += Number(device !== queue.device.id));
    const contenders = {
      ours: () => queue.launch(kernel, { a, b, result: out }, { range, onTiming }),
      SYCL: () => sycl().launch(kernel, { a, b, result: out }, { range }),
    };
    await verifyEach(queue, data, out, contenders, model);
    const times = await race(contenders, rounds);
    const note = handedOver > 0 ? `The host gave ${handedOver} launches to SYCL.` : undefined;
    return { times, ratios: [within('SYCL', times.ours, times.SYCL, 1.2)], note };
  }

  await row("a kernel's first launch", async () => {
    const folder = (await pack()).stream_u64.pack;
    const ours = median(Array.from({ length: 11 }, () => inProcess('first-launch.js', folder)));
    return { times: { ours }, ratios: [figure('in a new process', ours, 'ms', { most: 20 })] };
  });
  for (const type of INTEGERS) {
    const measure = () => compare(`stream_${type}`, large(type, 'add'), MODELS.add);
    await row(`${type} stream, on the host`, measure);
  }
  for (const type of ['f32', 'f64']) {
    for (const [form, name] of Object.entries({ plain: 'chain', gathered: 'gathered_chain' })) {
      await row(`${type} chain, ${form}, on the host`, () =>
        compare(`${name}_${type}`, operands(type, 'add', CHAIN_BYTES), chainModel(type)),
      );
    }
  }
};
