// Reads the columns of this package's own tables.

import { expected, expectedArray, rangeError, typeError } from '../../core/arguments';
import { bitAt, bitmapOf } from '../../columns/bitmaps';
import { newHostArray, type HostArray } from '../../columns/host-arrays';
import type { Dictionary } from '../../columns/dictionary';
import { Node, type Term } from '../../program/terms';
import type { ValueType } from '../../core/value-types';
import { decimalTypeOf, storedFacts, type ColumnFacts } from '../../runtime/columns';
import type { Input, Segment } from '../../runtime/execution';
import { toValidity, type Validity } from '../call';
import { columnTerm, PART, placeOf, slotOf, whole, type Reader } from './format';

export interface PlainColumn {
  what: string;
  type: ValueType;
  values: ColumnFacts | unknown[];
  /** It came as `{ values, validity }`, although that validity may be absent. */
  nullable: boolean;
  validity: Validity | undefined;
}

const COLUMNS =
  'a typed array, a DecimalArray, a DeviceArray, an array of strings or { values, validity }';

function hasValidity(value: unknown): value is { values: unknown; validity: unknown } {
  return typeof value === 'object' && value !== null && 'validity' in value && 'values' in value;
}

/** Undefined if the value is no column. */
export function plainColumn(what: string, given: unknown): PlainColumn | undefined {
  const nullable = hasValidity(given);
  const array = nullable ? given.values : given;
  const values = Array.isArray(array) ? array : storedFacts(what, array);
  if (!values) return undefined;
  const type = Array.isArray(values) ? 'string' : (decimalTypeOf(array) ?? values.type);
  const validity = nullable
    ? toValidity(`${what}: validity`, given.validity, values.length)
    : undefined;
  return { what, type, values, nullable, validity };
}

function notString(what: string, index: number, value: unknown): TypeError {
  const hint =
    value === null || value === undefined
      ? 'give nulls as { values, validity }'
      : 'make numbers into a column with column(values, type)';
  return expected(`${what}: element ${index}`, `a string; ${hint}`, value);
}

export function toPlainColumn(what: string, given: unknown): PlainColumn {
  const column = plainColumn(what, given);
  if (!column) throw expectedArray(what, COLUMNS, given);
  // Otherwise an array of numbers would be refused in words about strings.
  const [first = ''] = Array.isArray(column.values) ? column.values : [];
  if (typeof first !== 'string' && !column.validity) throw notString(what, 0, first);
  return column;
}

function onHost({ what, jobQueue, array }: ColumnFacts, why: string): HostArray {
  if (jobQueue) throw typeError(`${what} must be on the host, ${why}`);
  return array as HostArray;
}

/** The validity in the form that `op` reads. */
export function validityInput(
  { validity, values: { length } }: PlainColumn,
  op: Validity['op'],
): Input | undefined {
  if (!validity || validity.op === op) return validity && whole(validity.column, length);
  const bytes = onHost(validity.column, 'to change between a mask and a bitmap') as Uint8Array;
  const changed =
    op === 'load'
      ? bitmapOf(length, (i) => bytes[i])
      : new Uint8Array(length).map((_, i) => bitAt(bytes, i));
  return whole(placeOf(changed), length);
}

/** With `adds`, strings are put in the dictionary, and not just looked up in it. */
export function valuesInput(
  { what, values, validity }: PlainColumn,
  strings: Dictionary,
  adds: boolean,
): Input {
  if (!Array.isArray(values)) return whole(values);
  const numbers = newHostArray(what, 'u32', values.length);
  let [last, number] = ['', 0];
  for (let i = 0; i < numbers.length; i++) {
    const text = values[i];
    if (text !== last) {
      if (typeof text !== 'string') {
        const bytes =
          validity && (onHost(validity.column, 'beside a string that is missing') as Uint8Array);
        if (bytes && !(validity.op === 'load' ? bitAt(bytes, i) : bytes[i])) continue;
        throw notString(what, i, text);
      }
      last = text;
      number = adds ? strings.add(text) : strings.find(text);
    }
    numbers[i] = number;
  }
  return whole(placeOf(numbers));
}

/** A decimal column of a later batch, in the width that the first batch had. */
function inWidth(values: ColumnFacts, type: 'i64' | 'i128'): Input {
  const elements = [
    ...(onHost(values, 'to take the width of the first batch') as Iterable<bigint>),
  ];
  if (type === 'i64' && elements.some((x) => x !== BigInt.asIntN(64, x))) {
    throw rangeError(
      `${values.what} does not fit the BigInt64Array that the first batch has for it`,
    );
  }
  const array = newHostArray(values.what, type, elements.length);
  array.set(elements);
  return whole(placeOf(array));
}

export class PlainReader implements Reader {
  readonly term: Term;
  private readonly op: Validity['op'];

  constructor(what: string, first: unknown, streamed: boolean) {
    const { type, values, nullable, validity } = toPlainColumn(what, first);
    const stored = Array.isArray(values) ? 'u32' : values.type;
    const nulls = validity || streamed ? slotOf(this, PART.validity) : undefined;
    this.op = validity?.op ?? 'load';
    const load = (part: number): Node =>
      new Node(this.op, stored, { column: slotOf(this, part), validity: nulls });
    this.term = columnTerm(type, nullable, load);
  }

  read(what: string, given: unknown, wanted: boolean[], strings: Dictionary): Segment[] {
    const column = toPlainColumn(what, given);
    const { type, stored } = this.term;
    const { values } = column;
    if (column.type !== type) {
      throw typeError(
        `${what} holds ${String(column.type)}, and in the first batch ${String(type)}`,
      );
    }
    const input =
      Array.isArray(values) || values.type === stored.type
        ? valuesInput(column, strings, wanted[PART.values])
        : inWidth(values, stored.type as 'i64');
    return [{ rows: values.length, inputs: [input, validityInput(column, this.op), input] }];
  }
}
