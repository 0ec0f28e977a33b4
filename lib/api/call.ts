// What every built-in operation does with its arguments before a kernel is chosen.

import { rangeError, typeError } from '../core/arguments';
import { attach, NEW_RESULT, newColumn, toColumn, type ColumnFacts } from '../runtime/columns';
import { FACTS, type ElementType } from '../core/element-types';
import { deviceError } from '../core/failures';
import { Job } from '../runtime/job';
import { READ, WRITTEN, type Failure } from '../runtime/binding';
import { channelOf, defaultQueue } from '../runtime/queue';
import { readElement } from '../core/scalars';

/** What errors call the operands, by how many there are. */
export const OPERAND_NAMES = [['the operand'], ['left', 'right'], ['a', 'b', 'c']];

export interface Call {
  job: Job;
  length: number;
  /** Whether a new result belongs on the device. */
  onDevice: boolean;
  /** The region of the validity bitmap, which is empty if there is none. */
  validity: number;
  hasNulls: boolean;
  out: ColumnFacts | undefined;
}

/** As a predicate's result is. Read as a bitmap, it would make seven elements in eight null. */
function isBytePerElement({ array, channel, length }: ColumnFacts, elements: number): boolean {
  if (length !== elements) return false;
  // Arrow pads a bitmap to 64 bytes, and a device array's contents are out of sight.
  if (channel) return elements > 64;
  const bytes = array as Uint8Array;
  return bytes.every((byte) => byte <= 1) && bytes.includes(1, 1);
}

/** `arrays` are the operands that are not scalars. There is at least one. */
export function beginCall(
  where: string,
  arrays: ColumnFacts[],
  options: { queue?: unknown; validity?: unknown; out?: unknown },
  resultType?: ElementType,
): Call {
  const out =
    options.out === undefined ? undefined : toColumn(`${where}: out`, options.out, resultType);
  const [{ length }] = arrays;
  const name = ({ what }: ColumnFacts): string => what.slice(where.length + 2);
  for (const other of out ? [...arrays, out] : arrays) {
    if (other.length === length) continue;
    throw rangeError(
      `${where}: lengths differ (${name(arrays[0])} ${length}, ${name(other)} ${other.length})`,
    );
  }

  const given = options.validity ?? undefined;
  const validity = given === undefined ? undefined : toColumn(`${where}: validity`, given, 'u8');
  const bytes = Math.ceil(length / 8);
  if (validity && validity.length < bytes) {
    throw rangeError(
      `${where}: validity needs ${bytes} bytes for ${length} elements (got ${validity.length})`,
    );
  }

  if (validity && isBytePerElement(validity, length)) {
    throw typeError(
      `${where}: validity must have a bit for each element, and this has a byte for each`,
    );
  }

  const home = arrays.find((array) => array.channel)?.channel;
  const channel =
    options.queue === undefined
      ? (home ?? out?.channel ?? validity?.channel ?? channelOf(where, defaultQueue()))
      : channelOf(`${where}: queue`, options.queue);
  const job = new Job(where, channel);
  return {
    job,
    length,
    onDevice: (out ? out.channel : home) !== undefined,
    validity: validity ? attach(job, validity, READ, bytes) : job.absent,
    hasNulls: validity !== undefined,
    out,
  };
}

/** The array that the kernel will write all of: `out`, or a new one. */
export function attachResult(call: Call, type: ElementType): [ColumnFacts, number] {
  const { job, out, onDevice, length } = call;
  const result = out ?? newColumn(job, onDevice, type, length);
  return [result, attach(job, result, out ? WRITTEN : NEW_RESULT)];
}

export function requireType(
  where: string,
  type: ElementType,
  supported: readonly ElementType[],
): void {
  if (supported.includes(type)) return;
  throw typeError(`${where}: ${type} is not supported (it takes ${supported.join(', ')})`);
}

/** The error for a built-in kernel's failure. `note` words the operands that it recorded. */
export function explainOperands(
  job: Job,
  types: ElementType[],
  note: (operands: (number | bigint)[]) => string,
): (failure: Failure) => Error {
  return ({ kind, index, message, operands: bytes }) => {
    let offset = 0;
    const operands = types.map((type) => {
      offset += FACTS[type].bytes;
      return readElement(type, bytes.subarray(offset - FACTS[type].bytes));
    });
    const place = job.site.place();
    return deviceError({
      kind,
      index,
      expression: message,
      operands,
      note: note(operands),
      ...place,
    });
  };
}
