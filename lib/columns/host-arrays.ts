// Recognising and making arrays in host memory.

import { types } from 'node:util';
import { typeError } from '../core/arguments';
import type { ElementType } from '../core/element-types';
import { RuntimeError } from '../core/errors';
import { Int128Array, Uint128Array, wideParts } from './wide-arrays';

export interface HostArrays {
  u8: Uint8Array;
  u16: Uint16Array;
  u32: Uint32Array;
  u64: BigUint64Array;
  u128: Uint128Array;
  i8: Int8Array;
  i16: Int16Array;
  i32: Int32Array;
  i64: BigInt64Array;
  i128: Int128Array;
  f32: Float32Array;
  f64: Float64Array;
}

/** The typed array for an element type. */
export type HostArray<T extends ElementType = ElementType> = HostArrays[T];

const CONSTRUCTORS = {
  u8: Uint8Array,
  u16: Uint16Array,
  u32: Uint32Array,
  u64: BigUint64Array,
  u128: Uint128Array,
  i8: Int8Array,
  i16: Int16Array,
  i32: Int32Array,
  i64: BigInt64Array,
  i128: Int128Array,
  f32: Float32Array,
  f64: Float64Array,
};

const TYPE_BY_TAG = new Map(
  Object.entries(CONSTRUCTORS).map(([type, { name }]) => [name, type as ElementType]),
);

// The engine's own getters answer for arrays of any realm, and no property can shadow them.
function getter<T>(prototype: object, name: PropertyKey): (target: unknown) => T {
  const { get } = (Object.getOwnPropertyDescriptor(prototype, name) ?? {}) as { get?: () => T };
  // V8 sees through a bound `call`, and reads the field directly.
  return Function.prototype.call.bind(get ?? (() => undefined)) as (target: unknown) => T;
}

const typedArray = Object.getPrototypeOf(Uint8Array.prototype) as object;
const tagOf = getter<string | undefined>(typedArray, Symbol.toStringTag);
const lengthOf = getter<number>(typedArray, 'length');
const bufferOf = getter<ArrayBufferLike>(typedArray, 'buffer');
const offsetOf = getter<number>(typedArray, 'byteOffset');
const isResizable = getter<boolean | undefined>(ArrayBuffer.prototype, 'resizable');

export interface HostFacts {
  type: ElementType;
  length: number;
  memory: ArrayBufferView;
  /** Its buffer can shrink, which would take the memory from under a running kernel. */
  resizable: boolean;
}

/** Undefined if the value is not a host array. */
export function hostFacts(what: string, value: unknown): HostFacts | undefined {
  const wide = wideParts(value);
  const type = wide?.type ?? TYPE_BY_TAG.get(tagOf(value) ?? '');
  if (!type) return undefined;
  const memory = wide?.view ?? (value as ArrayBufferView);
  const buffer = wide ? wide.view.buffer : bufferOf(value);
  let length: number;
  try {
    length = wide ? wide.view.byteLength / 16 : lengthOf(value);
    // A detached array passes for an empty one, and its sum would be a wrong number.
    if (length === 0) Uint8Array.prototype.at.call(wide ? new Uint8Array(0) : value, 0);
  } catch {
    throw typeError(`${what} has lost its memory: its buffer was transferred or shrunk`);
  }
  // `instanceof` spares most buffers a call into Node.
  const shared = !(buffer instanceof ArrayBuffer) && types.isSharedArrayBuffer(buffer);
  const resizable = !shared && isResizable(buffer) === true;
  return { type, length, memory, resizable };
}

/** A copy of an array's first bytes, in a buffer that cannot shrink. */
export function snapshot(memory: ArrayBufferView, bytes: number): Uint8Array {
  const wide = types.isDataView(memory);
  const buffer = wide ? memory.buffer : bufferOf(memory);
  return new Uint8Array(buffer, wide ? memory.byteOffset : offsetOf(memory), bytes).slice();
}

export function arrayOver<T extends ElementType>(type: T, buffer: ArrayBuffer): HostArray<T> {
  const Class: new (buffer: ArrayBuffer) => unknown = CONSTRUCTORS[type];
  return new Class(buffer) as HostArray<T>;
}

export function newHostArray<T extends ElementType>(
  where: string,
  type: T,
  length: number,
): HostArray<T> {
  try {
    return new CONSTRUCTORS[type](length) as HostArray<T>;
  } catch (cause) {
    const message = `${where}: no room for a typed array of ${length} ${type} elements`;
    throw new RuntimeError(message, { code: 'ERR_OUT_OF_MEMORY', cause });
  }
}

export const bytesOf = ({
  buffer,
  byteOffset,
  byteLength,
}: HostArray | ArrayBufferView): Uint8Array => new Uint8Array(buffer, byteOffset, byteLength);
