'use strict';

// What `signal` does on any device. test/reliability/signals.test.js controls when calls start.

const assert = require('node:assert/strict');
const { sub, sum } = require('safe-sycl');
const { repeat } = require('../arrays');
const { forTypes } = require('../define');
const { expectSame } = require('../expect');
const { LARGE, range } = require('../inputs');

const reason = { why: 'any value will do' };
const rejectsWithReason = (call) => assert.rejects(call, (error) => error === reason);

async function alreadyAborted({ queue, type }) {
  const [a, out] = range(2, () => repeat(type, [5], 100));
  const signal = AbortSignal.abort(reason);
  await rejectsWithReason(sub(a, 1, { queue, out, signal }));
  await rejectsWithReason(sum(a, { queue, signal }));
  await queue.wait();
  expectSame(out, a);
}

async function abortedInFlight({ queue, type }) {
  const controller = new AbortController();
  const { signal } = controller;
  const [a, kept] = [repeat(type, [5], 4 * LARGE), queue.alloc(type, 4 * LARGE)];
  const before = sub(a, 1, { out: kept });
  // The last of these would fail, and must leave no error behind.
  const doomed = range(7, (i) => sub(a, i, { queue, signal }));
  const after = sum(kept);
  controller.abort(reason);
  await Promise.all([before, ...doomed.map(rejectsWithReason)]);
  assert.equal(await after, BigInt(16 * LARGE));
  const live = new AbortController().signal;
  assert.equal(await sum(await sub(kept, 3, { signal: live })), BigInt(4 * LARGE));
  kept.dispose();
}

module.exports = [
  ...forTypes(['u32'], 'sub', 'does nothing if its signal is already aborted', alreadyAborted),
  ...forTypes(['u32'], 'sub', 'is aborted without harm to the calls around it', abortedInFlight),
];
