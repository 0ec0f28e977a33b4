'use strict';

// DeviceErrorContext and its modes.

const assert = require('node:assert/strict');
const { DeviceErrorContext } = require('safe-sycl');
const { casesOf } = require('../kernel-support');

/** A case that gets a live context, and leaves the queue without one. */
const withContext = (mode, run) => async (queue, kernels) => {
  const context = new DeviceErrorContext(queue, mode);
  try {
    await run(queue, kernels, context);
  } finally {
    context.dispose();
  }
};

/** Submits a launch whose last work-item raises the kind of this number; 0 raises none. */
function submitRaising(queue, { raise_kind }, kind, index) {
  const kinds = new Uint8Array(index + 1).fill(kind, index);
  queue.submit(raise_kind, { kinds }, { range: kinds.length });
}

/** Whether work-items that failed went on to their next statement. All the others must have. */
async function runsOn(queue, { two_steps, task }, context) {
  const failing = [5, 6, 700];
  const a = new Uint16Array(1000).fill(1);
  for (const i of failing) a[i] = 0;
  const second = new Uint16Array(1000);
  const args = { a, b: new Uint16Array(1000).fill(1), first: new Uint16Array(1000), second };
  queue.submit(two_steps, args, { range: 1000 });
  await assert.rejects(context.synchronize(), { kind: 'underflow', index: 5 });

  const cells = Uint8Array.of(255, 0);
  queue.submit(task, { cells, step: 1 });
  await assert.rejects(context.synchronize(), { kind: 'overflow', index: 0 });
  assert.deepEqual(
    second,
    second.map((_, i) => (failing.includes(i) ? cells[1] : 1)),
  );
  return cells[1] === 1;
}

module.exports = casesOf('launches', {
  "a context throws the earliest launch's error, and is then clean": withContext(
    undefined,
    async (queue, kernels, context) => {
      submitRaising(queue, kernels, 0, 3);
      submitRaising(queue, kernels, 2, 900);
      submitRaising(queue, kernels, 1, 0);
      await assert.rejects(context.synchronize(), { name: 'UnderflowError', index: 900 });
      await context.synchronize();
      submitRaising(queue, kernels, 3, 950);
      await assert.rejects(context.synchronize(), { name: 'DomainError', index: 950 });
    },
  ),

  'submitted launches run in order, after an error too': withContext(
    undefined,
    async (queue, kernels, context) => {
      const cells = new Uint8Array(2);
      submitRaising(queue, kernels, 1, 0);
      for (const step of [1, 2, 3]) queue.submit(kernels.task, { cells, step });
      await assert.rejects(context.synchronize(), { kind: 'overflow' });
      assert.equal(cells[0], 6);
    },
  ),

  'reset forgets earlier errors only': withContext(undefined, async (queue, kernels, context) => {
    submitRaising(queue, kernels, 1, 0);
    context.reset();
    await context.synchronize();
    submitRaising(queue, kernels, 1, 0);
    context.reset();
    submitRaising(queue, kernels, 2, 7);
    await assert.rejects(context.synchronize(), { kind: 'underflow', index: 7 });
  }),

  'launch and submit keep their errors apart': withContext(
    undefined,
    async (queue, kernels, context) => {
      submitRaising(queue, kernels, 1, 0);
      const launch = queue.launch(kernels.raise_kind, { kinds: Uint8Array.of(3) }, { range: 1 });
      await assert.rejects(launch, { kind: 'domain' });
      await assert.rejects(context.synchronize(), { kind: 'overflow' });
    },
  ),

  async 'a queue has one context at a time, and submit needs it'(queue, { nothing }) {
    assert.throws(() => queue.submit(nothing, {}), { name: 'LogicError', code: 'ERR_NO_CONTEXT' });
    const first = new DeviceErrorContext(queue);
    try {
      assert.throws(() => new DeviceErrorContext(queue), { code: 'ERR_SECOND_CONTEXT' });
    } finally {
      first.dispose();
    }
    assert.throws(() => queue.submit(nothing, {}), { code: 'ERR_NO_CONTEXT' });
    await assert.rejects(first.synchronize(), { code: 'ERR_DISPOSED' });
    new DeviceErrorContext(queue).dispose();
  },

  'untrapped lets a failing work-item run on': withContext('untrapped', async (...given) => {
    assert.equal(await runsOn(...given), true);
  }),

  'trapped ends a failing work-item on NVIDIA only, and the device stays usable': withContext(
    'trapped',
    async (queue, kernels, context) => {
      const deferred = queue.device.backend !== 'cuda';
      assert.equal(await runsOn(queue, kernels, context), deferred);
      context.setDeviceExceptionMethod('untrapped');
      assert.equal(await runsOn(queue, kernels, context), true);
      context.setDeviceExceptionMethod('trapped');
      assert.equal(await runsOn(queue, kernels, context), deferred);
      const cells = Uint8Array.of(1, 0);
      await queue.launch(kernels.task, { cells, step: 1 });
      assert.deepEqual([...cells], [2, 1]);
    },
  ),

  'trapped lets an nd_range kernel run on': withContext(
    'trapped',
    async (queue, { groups1 }, context) => {
      const cells = new Uint32Array(64).fill(2 ** 32 - 1);
      queue.submit(groups1, { cells, places: new Uint32Array(128) }, { range: 64, localRange: 32 });
      await assert.rejects(context.synchronize(), { kind: 'overflow', index: 1 });
      assert.deepEqual(
        cells,
        cells.map((_, i) => i - 1),
      );
    },
  ),
});
