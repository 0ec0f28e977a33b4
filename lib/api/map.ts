// Launches a kernel of native/kernels/plain.hpp or general.hpp.

import type { ElementType } from '../core/element-types';
import type { Job } from '../runtime/job';
import { builtinKernel } from '../runtime/pack/load';
import { bitsOf } from '../core/scalars';
import type { Bounds } from './bounds';
import { explainOperands } from './call';
import { chunkLength } from './geometry';
import {
  POLICIES,
  ROUNDINGS,
  typeOfSlot,
  type Policy,
  type Rounding,
  type Row,
} from '../core/operations';

/** Arrays are given as regions of the job. */
export interface MapStep {
  rule: string;
  row: Row;
  type: ElementType;
  length: number;
  /** For each operand, its array or `job.absent`, and the bits of its scalar. */
  arrays: number[];
  scalars: bigint[];
  result?: number;
  validity?: number;
  flags?: number;
  policy?: Policy;
  rounding?: Rounding;
  bounds?: Bounds;
  note: (operands: (number | bigint)[]) => string;
}

// The lean kernels ask for a vector width, which the CPU device refuses if the user has forced one.
const WIDTH_IS_FORCED = Boolean(process.env.CL_CONFIG_CPU_VECTORIZER_MODE);

let serial = 0;

export function addMap(job: Job, step: MapStep): void {
  const { rule, row, type, length, bounds, policy = 'throwing', rounding = 'toward_zero' } = step;
  const resultType = typeOfSlot(row.result, type);
  const operandTypes = row.operands.map((slot) => typeOfSlot(slot, type));
  const lean = policy === 'throwing' && step.validity === undefined && !bounds;
  const tuned = lean && !WIDTH_IS_FORCED && row.tuned?.includes(type) === true;

  const args = [BigInt(length), step.result ?? job.absent, ...step.arrays, ...step.scalars];
  if (tuned) {
    args.push(BigInt((serial = (serial % 2 ** 31) + 1)));
  } else {
    args.push(
      step.validity ?? job.absent,
      step.flags ?? job.absent,
      BigInt(POLICIES.indexOf(policy)),
      BigInt(ROUNDINGS.indexOf(rounding)),
      ...(bounds ? [1n, ...bounds.map((limit) => bitsOf(resultType, limit))] : [0n, 0n, 0n]),
    );
  }
  job.launch(builtinKernel(`${rule}_${type}${tuned ? '_plain' : ''}`), args, {
    range: [Math.ceil(length / chunkLength(job.channel.device, [resultType, ...operandTypes]))],
    // Fewer elements than this are done before a second core could start on them.
    group: tuned ? [8192] : undefined,
    explain: explainOperands(job, operandTypes, step.note),
  });
}
