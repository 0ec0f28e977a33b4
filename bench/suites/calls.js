'use strict';

const assert = require('node:assert');
const { add, mul, OverflowError } = require('safe-sycl');
const { FACTS } = require('../../dist/core/element-types');
const { bytesOf, MODELS, operands, verify } = require('../data');
const { figure, inProcess, median, placed, race, verifyEach, within } = require('../measure');
const { checkedLoop } = require('../peers/javascript');

async function oneAdd({ queue, host }) {
  const peaks = { ours: [], bare: [] };
  const start = (name, args) => () => {
    const { answer, peak } = inProcess('one-add.js', ...args);
    assert.equal(answer, 3);
    peaks[name].push(peak);
  };
  const ours = start('ours', host ? [] : [queue.device.id]);
  const times = await race({ ours, 'bare Node': start('bare', ['bare']) }, 21);
  const [time, memory] = [times.ours - times['bare Node'], median(peaks.ours) - median(peaks.bare)];
  const ratios = [
    figure('beyond bare Node', time, 'ms', { most: host ? 30 : 1000 }),
    figure('and', memory, 'MB', { most: host ? 20 : undefined }),
  ];
  return { times, ratios };
}

async function smallCall({ queue, host, gpu }) {
  const data = operands('i64', 'add', 8000);
  const times = await placed(queue, data, async ({ a, b, out }) => {
    const contenders = { ours: () => add(a, b, { out, queue }) };
    if (host) contenders.JavaScript = checkedLoop('add', data);
    await verifyEach(queue, data, out, contenders, MODELS.add);
    return race(contenders, 201, 200);
  });
  // On the host the target is 5 µs or twice the loop's time, whichever is more.
  const onHost = Number(Math.max(5, 2000 * times.JavaScript).toPrecision(3));
  const most = host ? onHost : gpu ? 60 : undefined;
  const ratios = [figure('awaited', times.ours * 1000, 'µs', { most })];
  if (host) ratios.push(within('JavaScript', times.ours, times.JavaScript));
  return { times, ratios };
}

// The two run apart, so that collecting the new results slows only the calls that made them. That
// happens every few calls, which a median of single calls would hide.
async function newResult({ queue, host, large }) {
  const data = large('i64', 'add');
  verify(data, await add(data.a, data.b, { queue }), MODELS.add);
  const times = await placed(queue, data, async ({ a, b, out }) => {
    const reusing = { out: () => add(a, b, { out, queue }) };
    await verifyEach(queue, data, out, reusing, MODELS.add);
    const { out: reused } = await race(reusing, 7, 6);
    const { ours } = await race(
      { ours: async () => (await add(a, b, { queue })).dispose?.() },
      7,
      6,
    );
    return { ours, 'with out': reused };
  });
  const ratio = within('with out', times.ours, times['with out'], host ? 1.5 : undefined);
  return { times, ratios: [ratio] };
}

async function allFailing({ queue, bytes, large }, type, operation) {
  const [clean, failing] = [large(type, operation.name), operands(type, operation.name, bytes)];
  for (const array of [failing.a, failing.b]) bytesOf(array).fill(FACTS[type].signed ? 0x7f : 0xff);
  const first = (error) => error instanceof OverflowError && error.index === 0;
  const call = ({ a, b, out }) => operation(a, b, { out, queue });
  const times = await placed(queue, clean, (good) =>
    placed(queue, failing, async (bad) => {
      await verifyEach(queue, clean, good.out, [() => call(good)], MODELS[operation.name]);
      return race({ ours: () => assert.rejects(call(bad), first), clean: () => call(good) }, 11);
    }),
  );
  return { times, ratios: [within('clean', times.ours, times.clean, 3)] };
}

/** What a call costs besides its arithmetic. */
module.exports = async function calls(bench) {
  await bench.row('a process with one add', () => oneAdd(bench));
  await bench.row('i64 add of 1,000 elements', () => smallCall(bench));
  await bench.row('i64 add, new result', () => newResult(bench));
  for (const [type, operation] of Object.entries({ u8: add, i32: add, i64: mul, i128: mul })) {
    const work = `${type} ${operation.name}, all failing`;
    await bench.row(work, () => allFailing(bench, type, operation));
  }
};
