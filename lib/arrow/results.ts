// Wraps arrays as a vector, with no copy, in the classes of the caller's own apache-arrow.

import type { DataType, Vector } from 'apache-arrow';
import type { HostArray } from '../core/host-arrays';
import { Int128Array } from '../core/wide-arrays';
import type { ElementType } from '../core/element-types';
import { newDataType } from './data-types';
import type { Input } from './inputs';

export interface Chunk {
  length: number;
  /** For a Bool vector, a bitmap. */
  values: HostArray;
  validity: Uint8Array | undefined;
}

/** Arrow then counts the nulls when it is first asked. */
const UNKNOWN = -1;

export function vectorLike(
  model: Vector<DataType>,
  type: DataType,
  chunks: Chunk[],
): Vector<DataType> {
  const data = chunks.map(({ length, values, validity }) => {
    const words = values instanceof Int128Array ? new Uint32Array(values.buffer) : values;
    const buffers = [undefined, words, validity ?? new Uint8Array(0)];
    return model.data[0].clone(type, 0, length, validity ? UNKNOWN : 0, buffers as never);
  });
  // A memoized vector is of a subclass whose constructor takes something else.
  return new (model.unmemoize().constructor as typeof Vector)(data);
}

export async function vectorOf(
  { vector, type: own }: Input,
  type: ElementType | 'bool',
  chunks: Chunk[],
): Promise<Vector<DataType>> {
  return vectorLike(
    vector,
    type === own ? vector.type : await newDataType(type, vector.type),
    chunks,
  );
}
