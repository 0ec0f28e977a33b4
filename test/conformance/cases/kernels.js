'use strict';

// Launch forms and parameters of users' kernels.

const assert = require('node:assert/strict');
const { arrayOf, bigintsOf, casesOf, limitsOf, loadPack, times } = require('../kernel-support');

const product = (extents) => extents.reduce((a, b) => a * b, 1);
const linear = (id, extents) => id.reduce((sum, x, d) => sum * extents[d] + x, 0);
const idOf = (i, extents) =>
  extents.map((size, d) => Math.floor(i / product(extents.slice(d + 1))) % size);

const RANGES = [[0], [1], [31], [257], [100_003], [0, 5], [1, 1], [37, 101], [70_001, 2]].concat([
  [3, 5, 7],
  [70_001, 1, 3],
]);
const ND_RANGES = [
  { range: [1], localRange: [1] },
  { range: [91], localRange: [7] },
  { range: [4096], localRange: [256] },
  { range: [6, 35], localRange: [3, 5] },
  { range: [4, 9, 10], localRange: [2, 3, 5] },
];
const WIDTHS = [8, 16, 32, 64, 128];

const rangeCase = (range) => [
  `a range of ${range.join(' x ')} runs each work-item once`,
  async (queue, kernels) => {
    const count = product(range);
    const cells = new Uint32Array(count + 300).fill(1);
    const args = { cells, extents: Uint32Array.from(range) };
    await queue.launch(kernels[`range${range.length}`], args, { range });
    assert.deepEqual(
      cells,
      cells.map((_, i) => (i < count ? i + 1 : 1)),
    );
  },
];

const ndRangeCase = ({ range, localRange }) => [
  `an nd_range of ${range.join(' x ')} has work-groups of ${localRange.join(' x ')}`,
  async (queue, kernels) => {
    const count = product(range);
    const args = { cells: new Uint32Array(count).fill(1), places: new Uint32Array(2 * count) };
    await queue.launch(kernels[`groups${range.length}`], args, { range, localRange });
    const groups = range.map((size, d) => size / localRange[d]);
    const places = times(count, (i) => {
      const group = idOf(i, range).map((x, d) => Math.floor(x / localRange[d]));
      const own = idOf(i, range).map((x, d) => x % localRange[d]);
      return [linear(group, groups), linear(own, localRange)];
    });
    assert.deepEqual(args.cells, Uint32Array.from(times(count, (i) => i + 1)));
    assert.deepEqual([...args.places], places.flat());
  },
];

const integerCase = ([name, sign]) => [
  `${sign}8 to ${sign}128 work as arrays and as scalars`,
  async (queue, kernels) => {
    // The scalar has bits in every byte, and takes the middle element exactly to a limit.
    const edge = (bits) => limitsOf(sign + bits)[sign === 'u' ? 'max' : 'min'];
    const step = (bits) => edge(bits) / 7n;
    const start = (bits) => [1n, edge(bits) - step(bits), 5n];
    const fresh = () =>
      Object.fromEntries(
        WIDTHS.flatMap((bits) => [
          [`a${bits}`, arrayOf(sign + bits, start(bits))],
          [`k${bits}`, step(bits)],
        ]),
      );
    const args = fresh();
    await queue.launch(kernels[name], args, { range: 3 });
    for (const bits of WIDTHS) {
      const sums = start(bits).map((value) => value + step(bits));
      assert.deepEqual(bigintsOf(args[`a${bits}`]), sums);
      const beyond = { ...fresh(), [`k${bits}`]: step(bits) + (sign === 'u' ? 1n : -1n) };
      await assert.rejects(queue.launch(kernels[name], beyond, { range: 3 }), {
        kind: sign === 'u' ? 'overflow' : 'underflow',
        index: 1,
        expression: new RegExp(`${sign}${bits} addition`),
      });
    }
  },
];

async function scaled(queue, kernel, x, factor) {
  const y = new x.constructor(x.length);
  await queue.launch(kernel, { x, y, factor }, { range: x.length });
  return [...y];
}

module.exports = casesOf('launches', {
  ...Object.fromEntries(RANGES.map(rangeCase)),
  ...Object.fromEntries(ND_RANGES.map(ndRangeCase)),
  ...Object.fromEntries(Object.entries({ add_unsigned: 'u', add_signed: 'i' }).map(integerCase)),

  async 'a single task runs once, with or without parameters'(queue, { task, nothing }) {
    const cells = Uint8Array.of(10, 0);
    await queue.launch(task, { cells, step: 5 });
    await queue.launch(nothing, {});
    assert.deepEqual([...cells], [15, 1]);
  },

  async 'f32 and f64 work as arrays and as scalars'(queue, { scale_f32, scale_f64 }) {
    const single = Float32Array.of(1.5, -3, 1e-40);
    const rounded = [...single.map((x) => x * Math.fround(0.1))];
    assert.deepEqual(await scaled(queue, scale_f32, single, 0.1), rounded);
    assert.deepEqual(await scaled(queue, scale_f64, Float64Array.of(3, -0), 0.1), [3 * 0.1, -0]);
    await assert.rejects(scaled(queue, scale_f32, Float32Array.of(1, 1e38), 10), {
      name: 'OverflowError',
      index: 1,
    });
  },

  async 'saturating and raw types keep their own arithmetic'(queue, kernels) {
    const clamped = await scaled(queue, kernels.scale_saturating, Int16Array.of(2, 200, -200), 300);
    assert.deepEqual(clamped, [600, 32767, -32768]);
    assert.deepEqual(await scaled(queue, kernels.scale_raw, Uint8Array.of(2, 100), 3), [6, 44]);
  },

  async 'bounded values work as arrays and as scalars'(queue, kernels) {
    const { scale_percent, scale_offset, scale_chance } = kernels;
    assert.deepEqual(await scaled(queue, scale_percent, Uint8Array.of(1, 50), 2), [2, 100]);
    assert.deepEqual(await scaled(queue, scale_offset, Int16Array.of(-1, 1), -1000), [1000, -1000]);
    assert.deepEqual(await scaled(queue, scale_chance, Float32Array.of(0, 1), 0.5), [0, 0.5]);
    await assert.rejects(scaled(queue, scale_percent, Uint8Array.of(1, 51), 2), {
      name: 'DomainError',
      index: 1,
      file: 'launches.cpp',
    });
  },

  async 'bounded values are checked before the kernel runs'(queue, kernels) {
    const { scale_percent, scale_offset, scale_chance } = kernels;
    for (const [kernel, x, factor, index, message] of [
      [scale_percent, Uint8Array.of(1, 1, 0, 101), 1, 2, /x holds 0.* 1 to 100/],
      [scale_percent, Uint8Array.of(1), 101, -1, /factor is 101.* 1 to 100/],
      [scale_percent, Uint8Array.of(1), 257, -1, /factor is 257/],
      [scale_offset, Int16Array.of(5, -1001), 1, 1, /x holds -1001.* -1000 to 1000/],
      [scale_chance, Float32Array.of(1, NaN), 1, 1, /NaN/],
      [scale_chance, Float32Array.of(1), NaN, -1, /NaN/],
    ]) {
      const y = new x.constructor(x.length).fill(7);
      const launch = queue.launch(kernel, { x, y, factor }, { range: x.length });
      await assert.rejects(launch, { name: 'DomainError', index, message });
      assert.deepEqual([...new Set(y)], [7]);
    }
  },

  async 'bool and raw scalars arrive, and unwritten out elements keep their values'(queue, k) {
    for (const odd of [true, false]) {
      const cells = new Float32Array(5).fill(9);
      await queue.launch(k.mark, { cells, odd, value: 0.5, offset: -2 }, { range: 4 });
      assert.deepEqual([...cells], odd ? [9, -1.5, 9, -1.5, 9] : [-1.5, 9, -1.5, 9, 9]);
    }
  },

  async 'host and device arrays mix in one launch'(queue, { scale_f32 }) {
    const x = await queue.upload(Float32Array.of(1, 2, 3));
    const y = queue.alloc('f32', 4);
    const host = new Float32Array(6).fill(9);
    await queue.launch(scale_f32, { x, y, factor: 2 }, { range: 3 });
    await queue.launch(scale_f32, { x: y, y: host.subarray(1), factor: 2 }, { range: 4 });
    assert.deepEqual([...(await y.download())], [2, 4, 6, 0]);
    assert.deepEqual([...host], [9, 4, 8, 12, 0, 9]);
    x.dispose();
    y.dispose();
  },

  async 'one host array may be both read and written'(queue, { scale_f32 }) {
    const x = Float32Array.of(1, 2, 3);
    await queue.launch(scale_f32, { x, y: x, factor: 2 }, { range: 3 });
    assert.deepEqual([...x], [2, 4, 6]);
  },

  async 'two packs with one kernel name each run their own code'(queue, first) {
    const second = await loadPack('unchecked');
    const answers = [];
    for (const { identify } of [first, second, first]) {
      const answer = new Uint32Array(1);
      await queue.launch(identify, { answer });
      answers.push(answer[0]);
    }
    assert.deepEqual(answers, [1, 2, 1]);
  },

  async 'a pack with no check in it runs, also just after an error'(queue, { task }) {
    const { count_up } = await loadPack('unchecked');
    await assert.rejects(queue.launch(task, { cells: Uint8Array.of(255, 0), step: 1 }), {
      kind: 'overflow',
    });
    const cells = new Uint32Array(3);
    await queue.launch(count_up, { cells }, { range: 5 });
    assert.deepEqual([...cells], [0, 1, 2]);
  },

  async 'a range or work-group beyond the device is refused with the limit'(queue, kernels) {
    const { maxWorkGroupSize, maxWorkGroups, maxLocalRange } = queue.device;
    const args = { cells: new Uint32Array(1), places: new Uint32Array(2) };
    const refused = (range, localRange, limit) =>
      assert.rejects(queue.launch(kernels[`groups${range.length}`], args, { range, localRange }), {
        name: 'RangeError',
        message: new RegExp(`limit of ${limit}$`),
      });
    await refused([maxWorkGroupSize + 1], [maxWorkGroupSize + 1], maxWorkGroupSize);
    await refused([2, maxWorkGroupSize], [2, maxWorkGroupSize], maxWorkGroupSize);
    const tall = [maxLocalRange[0] + 1, 1, 1];
    await refused(tall, tall, maxLocalRange[0]);
    const most = Math.min(maxWorkGroups[0], 2 ** 40);
    await refused([most + 1, 1, 1], [1, 1, 1], most);
    const line = { cells: args.cells, extents: Uint32Array.of(1) };
    await assert.rejects(queue.launch(kernels.range1, line, { range: 2 ** 50 }), {
      name: 'RangeError',
      message: /limit of \d+$/,
    });
  },

  async 'cacheConfig changes no result'(queue, { task, range1 }) {
    const cells = new Uint32Array(3);
    const bytes = new Uint8Array(2);
    for (const cacheConfig of ['large_slm', 'large_data', undefined]) {
      await queue.launch(range1, { cells, extents: Uint32Array.of(3) }, { range: 3, cacheConfig });
      await queue.launch(task, { cells: bytes, step: 1 }, { cacheConfig });
    }
    assert.deepEqual([...cells, ...bytes], [0, 3, 6, 3, 1]);
  },
});
