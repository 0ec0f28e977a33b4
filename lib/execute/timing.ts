// What `onTiming` hears: where each stage of a call ran, and for how long.

import type { TimedStage } from '../runtime/execution';

export interface StageTiming {
  kind: 'program';
  /** The id of the device that ran it. Work that goes through the host is a stage on `host:0`. */
  device: string;
  /**
   * How it ran: `tiles` on the host. On another device, `single` is one operation's own kernel,
   * `one-pass` one kernel that interprets the whole formula, and `stepwise` a kernel for each step.
   */
  route: TimedStage['route'];
  /** It ran as code that was compiled for just this work, and was not interpreted. */
  compiled: boolean;
  ms: number;
}

export interface FormulaTiming {
  stages: StageTiming[];
}

/** Adds a job's stages to a call's. The jobs of a stream that ran in the same way count as one. */
export function addStages({ stages }: FormulaTiming, more: readonly TimedStage[]): void {
  for (const { device, route, ms } of more) {
    const known = stages.find((stage) => stage.device === device && stage.route === route);
    if (known) known.ms += ms;
    else stages.push({ kind: 'program', device, route, compiled: route === 'single', ms });
  }
}
