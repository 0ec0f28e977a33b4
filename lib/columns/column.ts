// The one kind of column inside the package. Typed arrays, Arrow vectors and device arrays become this
// on their way in, and results are this until they leave.

import { typeError } from '../core/arguments';
import { unscaledTypeOf } from '../core/decimal-type';
import { ELEMENT_TYPES, type ElementType } from '../core/element-types';
import { elementTypeOf, isDecimal, type ValueType } from '../core/value-types';
import { bytesOf, hostFacts, type HostArray, type HostFacts } from './host-arrays';
import type { StringTable } from './string-table';
import type { Strings } from './strings';

/** An array of elements, on the host or on a device. */
export interface Storage {
  /** How errors name it, such as `add: out`. */
  what: string;
  /** The object that users hold. */
  array: object;
  type: ElementType;
  length: number;
  /** A device array's number, or host memory. */
  memory: number | ArrayBufferView;
  resizable: boolean;
  /** The job queue that a device array belongs to. */
  jobQueue: object | undefined;
}

/** Some elements of an array, end to end. In a bitmap, `start` and `length` count bits. */
export interface Span {
  storage: Storage;
  start: number;
  length: number;
}

/** Rows of a column that lie end to end. */
export interface Chunk<Values = Span | Strings> {
  rows: number;
  values: Values;
  /** With none, no row is null. */
  validity: Span | undefined;
  /** If the encoding has an `index`, `values` are positions in this. */
  dictionary?: readonly Chunk[];
}

/** How a column's values are stored. Two that are alike are the same object. */
export interface Encoding {
  /** What a value is once a program has read it. A string is a u32. */
  readonly element: ElementType;
  /** `load_bits` has a bit for each row, and `load_wide` 256 bits. */
  readonly load: 'load' | 'load_bits' | 'load_wide';
  /** The validity has a byte for each row, and not a bit. */
  readonly masked: boolean;
  /** The type of the positions, if each row has one in a dictionary. */
  readonly index: ElementType | undefined;
  /** The strings are bytes, which may not be valid UTF-8. */
  readonly utf8: boolean;
  /** The conditions are those of a BoolArray, which is a Uint8Array too, and so counts as u8. */
  readonly countsAsU8: boolean;
}

/** All that a program depends on, of a column that it reads or writes. */
export interface Shape {
  type: ValueType;
  encoding: Encoding;
}

export type ValidityCheck = () => void | Promise<void>;

export interface Column extends Shape {
  /** It is declared to hold nulls, although no chunk need have any. */
  nullable: boolean;
  length: number;
  /** At least one. */
  chunks: readonly Chunk[];
  /**
   * Set if its validity could be meant as a mask or as a bitmap. Once the job that read the column has
   * ended, it throws or rejects if the two differ.
   */
  validityCheck?: ValidityCheck;
}

/** A column that a program has made. */
export interface Result extends Column {
  chunks: readonly Chunk<Span>[];
  /** In a column of strings, each value is the number of one of these. */
  strings: StringTable;
}

const encodings = new Map<number, Encoding>();
const LOADS = ['load', 'load_bits', 'load_wide'];

export function encodingOf(given: Partial<Encoding> & Pick<Encoding, 'element'>): Encoding {
  const { element, load = 'load', masked = false, index, utf8 = false, countsAsU8 = false } = given;
  // Each column of each batch comes here, and a number is a far quicker key than a string.
  const types =
    16 * ELEMENT_TYPES.indexOf(element) + (index ? ELEMENT_TYPES.indexOf(index) + 1 : 0);
  const key = 32 * types + 8 * LOADS.indexOf(load) + 4 * +masked + 2 * +utf8 + +countsAsU8;
  if (!encodings.has(key)) encodings.set(key, { element, load, masked, index, utf8, countsAsU8 });
  return encodings.get(key) as Encoding;
}

export const isEncoding = (value: unknown): boolean =>
  [...encodings.values()].includes(value as Encoding);

/** By element type: an element for each row, and a bitmap for the validity. */
export const FLAT = Object.fromEntries(
  ELEMENT_TYPES.map((element) => [element, encodingOf({ element })]),
) as Record<ElementType, Encoding>;

export const BITS = encodingOf({ element: 'u8', load: 'load_bits' });

/** A type as this package's own arrays hold it. */
export const flatShape = (type: ValueType): Shape => ({
  type,
  encoding: FLAT[isDecimal(type) ? unscaledTypeOf(type) : elementTypeOf(type)],
});

/** The type that a formula sees a column as. */
export const typeInFormulas = ({ type, encoding }: Shape): ValueType =>
  encoding.countsAsU8 ? 'u8' : type;

/** Undefined if the value is not a typed array. */
export function hostStorage(what: string, array: unknown): Storage | undefined {
  const facts: HostFacts | undefined = hostFacts(what, array);
  if (!facts) return undefined;
  const { type, length, memory, resizable } = facts;
  return { what, array: array as object, type, length, memory, resizable, jobQueue: undefined };
}

export const spanOf = (storage: Storage, length = storage.length): Span => ({
  storage,
  start: 0,
  length,
});

/** The start of an array that this package made. */
export const spanOver = (array: HostArray, length?: number): Span =>
  spanOf(hostStorage('an array', array) as Storage, length);

/** All the bytes of a span's array. `why` says what JavaScript needs them for. */
export function hostBytes({ storage }: Span, why: string): Uint8Array {
  if (storage.jobQueue) throw typeError(`${storage.what} must be on the host, ${why}`);
  return bytesOf(storage.memory as ArrayBufferView);
}

export const isSpan = (values: Span | Strings): values is Span => 'storage' in values;

/** The dictionary of a column of strings, if it has just one, whose strings ascend. */
export function sortedDictionary({ chunks }: Column): StringTable | undefined {
  const values = chunks.length === 1 ? chunks[0].dictionary?.[0]?.values : undefined;
  return values && 'pieces' in values ? values.sorted : undefined;
}

export const hasValidity = ({ chunks }: Pick<Column, 'chunks'>): boolean =>
  chunks.some(({ validity }) => validity);

/** A column of one chunk. */
export function columnOf(
  { type, encoding }: Shape,
  chunk: Chunk,
  nullable = chunk.validity !== undefined,
): Column {
  return { type, encoding, nullable, length: chunk.rows, chunks: [chunk] };
}
