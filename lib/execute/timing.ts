// What `onTiming` hears: where each stage of a call ran, and for how long.

import type { StageTiming } from '../runtime/execution';

export interface FormulaTiming {
  stages: StageTiming[];
}

/** Adds a job's stages to a call's. The jobs of a stream that ran in the same way count as one. */
export function addStages({ stages }: FormulaTiming, more: readonly StageTiming[]): void {
  for (const stage of more) {
    const known = stages.find(
      ({ kind, device, compiled }) =>
        kind === stage.kind && device === stage.device && compiled === stage.compiled,
    );
    if (known) Object.assign(known, stage, { ms: known.ms + stage.ms });
    else stages.push(stage);
  }
}
