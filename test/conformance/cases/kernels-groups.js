'use strict';

// Local memory, atomics and group functions.

const assert = require('node:assert/strict');
const { DeviceErrorContext, Uint128Array } = require('safe-sycl');
const support = require('../kernel-support');

const { ARRAYS, arrayOf, bigintsOf, casesOf, limitsOf, times } = support;
const at = (mark) => support.placeOf('groups', mark);
const total = (values) => values.reduce((a, b) => a + b, 0n);

async function exchange(queue, kernels, type, values, localRange) {
  const range = values.length;
  const results = new ARRAYS[type](6 * range);
  const places = new Uint32Array(2 * range);
  const args = { values: arrayOf(type, values), results, places };
  await queue.launch(kernels[`exchange_${type}`], args, { range, localRange });
  return { results: bigintsOf(results), places };
}

const exchangeCase = (type) => [
  `${type} has group sums and shuffles`,
  async (queue, kernels) => {
    const { min, max } = limitsOf(type);
    // 44 leaves the last sub-group of each work-group short.
    for (const size of [64, 44]) {
      const values = times(2 * size, (i) => {
        const magnitude = (max / 400n) * BigInt((i * i) % 7) + BigInt(i % 3);
        return min < 0n && i % 2 === 1 ? -magnitude : magnitude;
      });
      const { results, places } = await exchange(queue, kernels, type, values, size);
      const wanted = values.flatMap((own, i) => {
        const [width, lane] = places.subarray(2 * i);
        const lanes = values.slice(i - lane, i - lane + width);
        const group = values.slice(i - (i % size)).slice(0, size);
        const shuffled = [3, lane ^ 1, lane - 2, lane + 2].map((other) => lanes[other] ?? own);
        return [total(group), total(lanes), ...shuffled];
      });
      assert.deepEqual(results, wanted);
    }
    if (type[0] === 'f') return;

    const second = (...values) => times(128, (i) => values[i - 100] ?? 0n);
    await assert.rejects(exchange(queue, kernels, type, second(max, 1n), 64), {
      kind: 'overflow',
      index: 64,
      ...at('group_sum'),
    });
    if (min === 0n) return;
    await assert.rejects(exchange(queue, kernels, type, second(min, -1n), 64), {
      kind: 'underflow',
      index: 64,
    });
    const { results } = await exchange(queue, kernels, type, second(max, max, min, -1n), 64);
    assert.equal(results[6 * 64], max - 2n);
  },
];

function mirrorArguments(near_bytes, near_wide) {
  const bytes = Uint8Array.from(times(99, (i) => i));
  const wide = Uint128Array.from(times(99, (i) => (BigInt(i) << 100n) + 1n));
  return { bytes, wide, near_bytes, near_wide };
}
const MIRROR = { range: 99, localRange: 33 };

module.exports = casesOf('groups', {
  ...Object.fromEntries(Object.keys(ARRAYS).map(exchangeCase)),

  async 'a float group sum that is not finite fails'(queue, { exchange_f32 }) {
    const values = new Float32Array(64).fill(3e38);
    const args = { values, results: new Float32Array(6 * 64), places: new Uint32Array(128) };
    await assert.rejects(queue.launch(exchange_f32, args, { range: 64, localRange: 64 }), {
      kind: 'overflow',
      index: 0,
      ...at('group_sum'),
    });
  },

  async 'two local arrays are shared across a barrier'(queue, { mirror }) {
    const args = mirrorArguments(33, 33);
    await queue.launch(mirror, args, MIRROR);
    const opposite = times(99, (i) => i - (i % 33) + 32 - (i % 33));
    assert.deepEqual([...args.bytes], opposite);
    assert.deepEqual(
      [...args.wide],
      opposite.map((i) => (BigInt(i) << 100n) + 1n),
    );
  },

  async 'local memory works above 48 KiB, up to the limit'(queue, { reverse }) {
    const { localMemoryBytes } = queue.device;
    // The small lengths leave each remainder of a 64-byte line, which a stack's alignment can feel.
    for (const copy of [97, 101, 105, 109, 15_001, localMemoryBytes / 4, 1]) {
      const values = Uint32Array.from(times(copy, (i) => i));
      const wanted = values.toReversed();
      await queue.launch(reverse, { values, copy }, { range: 128, localRange: 128 });
      assert.deepEqual(values, wanted);
    }
  },

  async 'too much local memory is refused with the limit'(queue, { mirror }) {
    const limit = queue.device.localMemoryBytes;
    for (const args of [mirrorArguments(limit + 1, 33), mirrorArguments(33, limit / 16)]) {
      await assert.rejects(queue.launch(mirror, args, MIRROR), {
        name: 'RangeError',
        message: new RegExp(`local memory of \\d+ bytes .*limit of ${limit}$`),
      });
    }
  },

  async 'a bad local index is an error, and every work-item reaches the barrier'(queue, k) {
    for (const mode of ['untrapped', 'trapped']) {
      const context = new DeviceErrorContext(queue, mode);
      try {
        // Work-item 0 writes element 0, and after the barrier reads element 32.
        for (const [mark, length] of Object.entries({ local_write: 0, local_read: 32 })) {
          const args = mirrorArguments(length, 33);
          await assert.rejects(queue.launch(k.mirror, args, MIRROR), {
            name: 'InvalidArgumentError',
            index: 0,
            ...at(mark),
          });
          assert.equal(args.wide.at(0), (32n << 100n) + 1n);
        }
      } finally {
        context.dispose();
      }
    }
  },

  async 'a bad local index makes no lower work-item fail in its place'(queue, { stray }) {
    const args = { places: Uint32Array.of(0, 1, 4, 3), shares: new Uint32Array(1), near: 4 };
    await assert.rejects(queue.launch(stray, args, { range: 4, localRange: 4 }), {
      name: 'InvalidArgumentError',
      index: 2,
      ...at('stray'),
    });
    assert.equal(args.shares[0], 6);
  },

  async 'atomics count in local and in global memory'(queue, { histogram }) {
    const keys = Uint8Array.from(times(6400, (i) => (i * i) % 13));
    const options = { range: keys.length, localRange: 64 };
    const wanted = times(13, (key) => keys.filter((other) => other === key).length);
    const counts = new Uint32Array(13);
    await queue.launch(histogram, { keys, counts, near: 13 }, options);
    assert.deepEqual([...counts], wanted);

    counts.fill(0).fill(2 ** 32 - 1, 1, 2);
    await assert.rejects(queue.launch(histogram, { keys, counts, near: 13 }, options), {
      kind: 'overflow',
      ...at('global_atomic'),
    });
    assert.deepEqual([...counts], wanted.with(1, 2 ** 32 - 1));

    await assert.rejects(
      queue.launch(histogram, { keys, counts: new Uint32Array(12), near: 13 }, options),
      { kind: 'invalid_argument', index: 12, ...at('global_atomic') },
    );
    keys[777] = 200;
    await assert.rejects(
      queue.launch(histogram, { keys, counts: counts.fill(0), near: 13 }, options),
      {
        kind: 'invalid_argument',
        index: 777,
        ...at('local_atomic'),
      },
    );
  },

  async 'atomics add, subtract and keep extremes'(queue, kernels) {
    for (const [type, unit] of Object.entries({ i64: 2n ** 40n, f32: 1n })) {
      const values = times(2001, (i) => BigInt(i - 700) * unit);
      const args = { values: arrayOf(type, values), results: new ARRAYS[type](4) };
      await queue.launch(kernels[`tally_${type}`], args, { range: values.length });
      const wanted = [total(values), -total(values), values[0], values.at(-1)];
      assert.deepEqual(bigintsOf(args.results), wanted);
    }
  },

  async 'the probe and the capabilities agree'(queue) {
    const probe = await queue.probeSubGroups();
    assert.deepEqual(await queue.capabilities(), {
      warpSize: probe?.width ?? 1,
      features: probe?.laneMappingOk ? ['warp_shuffle'] : [],
    });
    if (queue.device.backend !== 'cuda') return;
    assert.deepEqual(probe, { width: 32, laneMappingOk: true, failingShape: null });
  },

  async 'a kernel that needs warp_shuffle runs only where it is earned'(queue, { neighbours }) {
    const values = Uint32Array.from(times(64, (i) => i));
    const earned = (await queue.capabilities()).features.includes('warp_shuffle');
    const launch = queue.launch(neighbours, { values }, { range: 64, localRange: 64 });
    await (earned ? launch : assert.rejects(launch, { code: 'ERR_UNSUPPORTED_FEATURE' }));
    assert.deepEqual(
      [...values],
      times(64, (i) => (earned ? i ^ 1 : i)),
    );
  },

  async 'an embedded cacheConfig may be repeated but not contradicted'(queue, { prefers_data }) {
    const values = new Uint32Array(1);
    const run = (cacheConfig) => queue.launch(prefers_data, { values }, { range: 1, cacheConfig });
    await run(undefined);
    await run('large_data');
    await assert.rejects(run('large_slm'), { name: 'TypeError', message: /at most one/ });
    assert.equal(values[0], 2);
  },
});
