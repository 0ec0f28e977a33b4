// A thread that has gone to sleep can take longer to wake than a GPU takes over a gigabyte. So for a
// moment after a job starts, the event loop keeps turning, and serves other work as usual.

import { performance } from 'node:perf_hooks';
import { setImmediate } from 'node:timers';
import type { NativeDevice } from './binding';

const AWAKE_MS = 1.5;

let awaited: Promise<unknown> | undefined;
let deadline = 0;
let turning = false;

function turn(): void {
  turning = awaited !== undefined && performance.now() < deadline;
  if (turning) setImmediate(turn);
}

/** On the CPU device it would take a core from the kernel, so there it does nothing. */
export function stayAwake(ended: Promise<unknown>, device: NativeDevice): void {
  if (device.type === 'cpu') return;
  awaited = ended;
  deadline = performance.now() + AWAKE_MS;
  void ended.then(() => {
    if (awaited === ended) awaited = undefined;
  });
  if (!turning) turn();
}
