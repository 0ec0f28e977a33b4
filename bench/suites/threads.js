'use strict';

const { faster, inProcessWith } = require('../measure');

/** For each row: its work in processes/threads.js, and the gain that is wanted of each thread. */
const WORK = {
  'Q1 on all threads': ['q1', 0.75],
  'a million groups on all threads': ['groups', 0.5],
  'a running total by key on all threads': ['running', 0.5],
};

const timeOn = (threads, ...args) =>
  inProcessWith({ SAFE_SYCL_THREADS: threads }, 'threads.js', ...args);

/** All the host's threads against one, with 2^23 rows for each, up to 2^27. It needs no peer. */
module.exports = async function allThreads({ queue, threads, row, askedRows }) {
  const rows = askedRows ?? 2 ** Math.min(23 + Math.floor(Math.log2(threads)), 27);
  for (const [name, [work, gain]] of Object.entries(WORK)) {
    await row(name, () => {
      const [ours, one] = [threads, 1].map((count) => timeOn(count, queue.device.id, work, rows));
      const ratios = [faster('one thread', ours, one, gain * threads)];
      return {
        times: { ours, 'one thread': one },
        ratios,
        note: `${threads} threads, ${rows} rows.`,
      };
    });
  }
};
