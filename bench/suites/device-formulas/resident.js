'use strict';

// The suite's rows where each contender reads them: on the device, on the host, and in PyTorch.

const { dot, max, Queue } = require('safe-sycl');
const { once, race } = require('../../measure');
const { mapColumns } = require('../../queries/tables');
const { rounded } = require('../../report');
const { blocks, repeated, storageOf } = require('./columns');

const CALLS = 50;
/** A block is long enough to hold each of a million keys several times. */
const LONGEST_BLOCK = 2 ** 22;

const byName = (names, valueOf) => Object.fromEntries(names.map((name) => [name, valueOf(name)]));

function resident({ queue, pytorch, rows }) {
  const blockRows = Math.min(rows, LONGEST_BLOCK);
  const block = blocks(blockRows);
  const staging = once(() => new ArrayBuffer(16 * rows));
  const queues = {
    compiled: queue,
    interpreted: new Queue(queue.device.id, { compileFormulas: false }),
  };
  /** By a column's name, its array on each of the queues. */
  const uploaded = new Map();

  /** So many rows of a column. A bitmap has fewer elements than rows. */
  const column = (name, length, buffer) =>
    repeated(block(name), (block(name).length * length) / blockRows, buffer);

  function keepOnly(keys) {
    for (const [key, arrays] of uploaded) {
      if (keys.includes(key)) continue;
      for (const array of Object.values(arrays)) array.dispose();
      uploaded.delete(key);
    }
  }

  /** The named columns on each of the queues. Any others are freed, to spare the device's memory. */
  async function onDevice(names, length = rows) {
    const keyOf = (name) => `${length} rows of ${name}`;
    keepOnly(names.map(keyOf));
    for (const name of names.filter((name) => !uploaded.has(keyOf(name)))) {
      const whole = column(name, length, staging());
      uploaded.set(keyOf(name), {
        compiled: await queues.compiled.upload(whole),
        interpreted: await queues.interpreted.upload(whole),
      });
    }
    return mapColumns(queues, (_, mode) =>
      byName(names, (name) => uploaded.get(keyOf(name))[mode]),
    );
  }

  /** The same rows as a stream of batches, which all share one block's memory. */
  function onHost(names, length = rows) {
    if (length < blockRows) return [byName(names, (name) => column(name, length))];
    return Array(length / blockRows).fill(byName(names, block));
  }

  function inPytorch(query, names, length = rows) {
    const columns = byName(names, (name) => storageOf(block(name)));
    return pytorch.query(query, columns, length);
  }

  /**
   * Bytes read in a millisecond, by the quickest of our own single operations and PyTorch's sum. The
   * time of a call on a few rows is taken off, up to a tenth, since it would flatter every share.
   */
  const bandwidth = once(async () => {
    const { cents, percent } = (await onDevice(['cents', 'percent'])).compiled;
    const few = [cents, percent].map((array) => array.subarray(0, 1024));
    const rate = (bytes, { all, fixed }) => (bytes * rows) / (all - Math.min(fixed, all / 10));
    const ours = (read) =>
      race({ all: () => read(cents, percent), fixed: () => read(...few) }, CALLS);
    const rates = [rate(8, await ours((array) => max(array))), rate(16, await ours(dot))];
    for (const view of few) view.dispose();
    const [all] = await inPytorch('read', ['cents']);
    const [fixed] = await inPytorch('read', ['cents'], 1024);
    if (all?.ms && fixed?.ms) rates.push(rate(8, { all: all.ms, fixed: fixed.ms }));
    const best = Math.max(...rates);
    console.log(`  On ${rows} rows, reading runs at ${rounded(best / 1e6)} GB/s.`);
    return best;
  });

  function dispose() {
    keepOnly([]);
    queues.interpreted.dispose();
  }
  return { rows, queues, block, staging, onDevice, onHost, inPytorch, bandwidth, dispose };
}

module.exports = { CALLS, resident };
