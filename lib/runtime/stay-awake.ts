// A thread that has gone to sleep can take longer to wake than a GPU takes over a gigabyte. So for a
// moment after a job starts, the event loop keeps turning, and serves other work as usual.

import { setImmediate } from 'node:timers';
import type { NativeDevice } from './binding';

const AWAKE_MS = 5;

// The monotonic clock, without the cost of loading perf_hooks.
const now = (): number => process.uptime() * 1000;

let awaited: Promise<unknown> | undefined;
let deadline = 0;
let turning = false;

function turn(): void {
  turning = awaited !== undefined && now() < deadline;
  if (turning) setImmediate(turn);
}

export function stayAwake(ended: Promise<unknown>, device: NativeDevice): void {
  // On a CPU the turning would take a core from the job, and double the time of a short one.
  if (device.type === 'cpu') return;
  awaited = ended;
  deadline = now() + AWAKE_MS;
  void ended.then(() => {
    if (awaited === ended) awaited = undefined;
  });
  if (!turning) turn();
}
