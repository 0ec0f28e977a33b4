// Recognising the vectors that a call was given, from whichever copy of apache-arrow.

import type { Data, DataType, Vector } from 'apache-arrow';
import { expected, rangeError, typeError } from '../core/arguments';
import { hostFacts } from '../core/host-arrays';
import type { ElementType } from '../core/element-types';
import { elementTypeOf, isDataType, nameOf } from './data-types';

export interface Input {
  /** How errors name it, such as `left`. */
  name: string;
  vector: Vector<DataType>;
  type: ElementType;
}

export function isVector(value: unknown): value is Vector<DataType> {
  const { type, data } = (value ?? {}) as Partial<Vector<DataType>>;
  return isDataType(type) && Array.isArray(data) && data.length > 0;
}

/** Arrow checks neither, and a chunk that lied would have other memory read as its values. */
function requireValues(what: string, { values, length }: Data, type: ElementType): void {
  if (length === 0) return;
  const [storage, stride] = type === 'i128' ? ['u32', 4] : [type, 1];
  const facts = hostFacts(what, values);
  if (facts?.type !== storage) throw typeError(`${what} has a chunk that does not hold ${type}`);
  const held = Math.floor(facts.length / stride);
  if (held < length)
    throw rangeError(`${what} has a chunk of length ${length} with ${held} values`);
}

export function toInput(where: string, name: string, value: unknown, decimals = false): Input {
  const what = `${where}: ${name}`;
  if (!isVector(value)) throw expected(what, 'an Arrow vector', value);
  const type = elementTypeOf(what, value.type, decimals);
  for (const chunk of value.data) requireValues(what, chunk, type);
  return { name, vector: value, type };
}

export function requireSameLength(where: string, [first, ...rest]: Input[]): void {
  const other = rest.find(({ vector }) => vector.length !== first.vector.length);
  if (!other) return;
  const lengths = [first, other].map(({ name, vector }) => `${name} ${vector.length}`);
  throw rangeError(`${where}: lengths differ (${lengths.join(', ')})`);
}

/** Such as `left Int32, right Int64`. */
export function listTypes(inputs: Input[]): string {
  return inputs.map(({ name, vector }) => `${name} ${nameOf(vector.type)}`).join(', ');
}
