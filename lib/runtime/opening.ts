// Starts drivers on another thread, for a call that returns a promise. A driver takes from a tenth
// of a second to several to start. Afterwards the synchronous functions find their work done, and
// it is they that report any failure.

import { binding, newJobId, waiting, type NativeDevice, type WarmUp } from './binding';
import {
  findNvidia,
  kernelDevice,
  mayBeNvidia,
  selectWanted,
  syclToStart,
  type Device,
} from './devices';
import { hostDevice } from './host';

/** A device whose driver may not have started yet. */
export interface WantedDevice {
  startDrivers(): Promise<void>;
  /** Blocks unless the drivers have started. Throws if there is no such device. */
  select(where: string): Device;
}

/** Stands for a device until it is open. The addon checks a launch against the real limits. */
export const UNOPENED: NativeDevice = {
  id: '',
  name: 'a device that is not open yet',
  type: 'cpu',
  backend: 'opencl',
  supportsF64: true,
  sharesHostMemory: false,
  computeUnits: 0,
  memoryBytes: Infinity,
  localMemoryBytes: Infinity,
  maxWorkGroupSize: Infinity,
  maxLocalRange: [Infinity, Infinity, Infinity],
  maxWorkGroups: [Infinity, Infinity, Infinity],
};

/** On a queue's thread, because an exit waits for that, and must not unload a starting driver. */
async function offThread(what: WarmUp): Promise<void> {
  const [queue, job] = [binding().openQueue(), newJobId()];
  try {
    await new Promise((resolve) => {
      waiting.set(job, resolve);
      binding().warmUp(queue, job, what);
    });
  } finally {
    waiting.delete(job);
    binding().closeQueue(queue);
  }
}

async function startSycl(): Promise<void> {
  const setup = syclToStart();
  if (setup) await offThread(setup);
}

/** The device for the kernels that a host queue does not run itself. */
export const SYCL_CPU: WantedDevice = {
  startDrivers: startSycl,
  select: (where) => kernelDevice(where, hostDevice()),
};

/** The device that SAFE_SYCL_DEVICE names. */
export function namedDevice(name: string): WantedDevice {
  return {
    async startDrivers() {
      if (mayBeNvidia(name)) await offThread('cuda');
      if (!findNvidia(name)) await startSycl();
    },
    select: () => selectWanted(name, true),
  };
}

/** Resolves once selecting the device and attaching it to a queue are quick. It never rejects. */
export async function warmUp(wanted: WantedDevice): Promise<void> {
  try {
    await wanted.startDrivers();
    await offThread(wanted.select('Queue').id);
  } catch {
    // Each call that needs the device selects it again, and so gets an error of its own.
  }
}
