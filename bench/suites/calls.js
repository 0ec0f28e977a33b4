'use strict';

const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const { add, mul, OverflowError } = require('safe-sycl');
const { FACTS } = require('../../dist/core/element-types');
const { bytesOf, MODELS, operands, verify } = require('../data');
const { figure, median, placed, race, within } = require('../measure');
const { bareLaunch } = require('../peers/bare-launch');

async function smallCall({ queue, gpu, report }) {
  const data = operands('i32', 'add', 4000);
  const floor = gpu ? undefined : await bareLaunch();
  const times = await placed(queue, data, ({ a, b, out }) =>
    race({ ours: () => add(a, b, gpu ? { out } : { queue }) }, 10_001),
  );
  verify(data, await add(data.a, data.b, { queue }), MODELS.add);
  const work = 'add of 1,000 elements';
  if (gpu) return report(work, times, [figure('awaited', times.ours * 1000, 'µs', { most: 60 })]);
  const [launch, trip] = floor();
  const ratio = within('bare launch and round trip', times.ours, launch + trip, 3);
  report(work, { ...times, 'bare launch': launch, 'round trip': trip }, [ratio]);
}

async function firstCall({ queue, report }) {
  const script =
    "require('safe-sycl').add(Int32Array.of(1), 2).then(([x]) => console.log(x, performance.now()))";
  const options = {
    cwd: __dirname,
    encoding: 'utf8',
    env: { ...process.env, SAFE_SYCL_DEVICE: queue.device.id },
  };
  const times = Array.from({ length: 5 }, () => {
    const [result, time] = execFileSync(process.execPath, ['-e', script], options)
      .split(' ')
      .map(Number);
    assert.equal(result, 3);
    return time;
  });
  const ours = median(times);
  report('first add', { ours }, [figure('from process start', ours, 'ms', { most: 1000 })]);
}

async function allocating({ queue, bytes, gpu, report }) {
  const data = operands('i64', 'add', bytes);
  verify(data, await add(data.a, data.b, { queue }), MODELS.add);
  const times = await placed(queue, data, async ({ a, b, out }) => ({
    ...(await race({ ours: async () => (await add(a, b, { queue })).dispose?.() })),
    ...(await race({ 'with out': () => add(a, b, { out, queue }) })),
  }));
  report('i64 add, new result', times, [
    within('with out', times.ours, times['with out'], gpu ? undefined : 2),
  ]);
}

async function allFailing({ queue, bytes, report }) {
  for (const [type, operation] of [
    ['u8', add],
    ['i32', add],
    ['i64', mul],
    ['i128', mul],
  ]) {
    const clean = operands(type, operation.name, bytes);
    const failing = operands(type, operation.name, bytes);
    for (const array of [failing.a, failing.b])
      bytesOf(array).fill(FACTS[type].signed ? 0x7f : 0xff);
    const first = (error) => error instanceof OverflowError && error.index === 0;
    const times = await placed(queue, clean, (good) =>
      placed(queue, failing, (bad) =>
        race(
          {
            ours: () => assert.rejects(operation(bad.a, bad.b, { out: bad.out, queue }), first),
            clean: () => operation(good.a, good.b, { out: good.out, queue }),
          },
          21,
        ),
      ),
    );
    report(`${type} ${operation.name}, all failing`, times, [
      within('clean', times.ours, times.clean, 3),
    ]);
  }
}

/** What a call costs besides its kernel. */
module.exports = async function calls(bench) {
  for (const part of [firstCall, smallCall, allocating, allFailing])
    if (bench.wanted(part.name)) await part(bench);
};
