// The types of a pack's exports and of the options that launch them.

import type { CacheConfig, FORMS } from '../pack/manifest';

type Form = (typeof FORMS)[number];
declare const signature: unique symbol;

/** An export of a pack made by `safe-sycl build`. */
export interface Kernel<Args = never, F extends Form = Form, Dimensions extends number = number> {
  readonly name: string;
  /** The pack's folder. */
  readonly pack: string;
  /** Carries the kernel's parameter types for the type checker. It does not exist at run time. */
  readonly [signature]?: { takes: (args: Args) => void; form: F; dimensions: Dimensions };
}

type Extents<Dimensions> = Dimensions extends 1
  ? number | readonly [number]
  : Dimensions extends 2
    ? readonly [number, number]
    : Dimensions extends 3
      ? readonly [number, number, number]
      : number | readonly number[];

export interface LaunchTiming {
  /** The id of the device that ran the kernel. A host queue may hand it to the SYCL CPU device. */
  readonly device: string;
  /**
   * Milliseconds from the kernel's submission to its end. Compiling, copying and waiting in the
   * queue are not counted.
   */
  readonly deviceMs: number;
}

/** A range lists its extents from dimension 0, and the last dimension varies fastest. */
export type LaunchOptions<F extends Form = Form, Dimensions = number> = {
  /** How the kernel would like the device's cache divided. A device may ignore it. */
  cacheConfig?: CacheConfig;
  /** Drops the launch if it is still waiting. A kernel that has started runs to its end. */
  signal?: AbortSignal;
  /** Called when the kernel has run, even if it failed a check, before the launch settles. */
  onTiming?: (timing: LaunchTiming) => void;
} & {
  single_task: { range?: undefined; localRange?: undefined };
  range: { range: Extents<Dimensions>; localRange?: undefined };
  nd_range: { range: Extents<Dimensions>; localRange: Extents<Dimensions> };
}[F];

export type LaunchRest<F extends Form, Dimensions> = 'single_task' extends F
  ? [options?: LaunchOptions<F, Dimensions>]
  : [options: LaunchOptions<F, Dimensions>];
