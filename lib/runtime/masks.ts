// A predicate gives a mask, with a byte for each element, where a validity bitmap has a bit. Both are
// u8 arrays, and their contents cannot tell them apart, so the memory of masks is remembered.

import { types } from 'node:util';

type Span = readonly [start: number, end: number];

/** By buffer, so that any view of a mask is one too. */
const spans = new WeakMap<object, Span[]>();
const devicePlaces = new WeakMap<object, [key: object, span: Span]>();

/** Says where a u8 device array lies in the memory that `key` stands for. */
export function placeOnDevice(array: object, key: object, span: Span): void {
  devicePlaces.set(array, [key, span]);
}

function locate(array: object): [key: object, span: Span] {
  if (!types.isUint8Array(array)) return devicePlaces.get(array) ?? [array, [0, Infinity]];
  return [array.buffer, [array.byteOffset, array.byteOffset + array.length]];
}

export function isMask(array: object): boolean {
  const [key, [start, end]] = locate(array);
  return spans.get(key)?.some(([from, to]) => from <= start && end <= to) ?? false;
}

/** People cut a mask into batches this way, and a copy that passed for a bitmap would be misread. */
function slice(this: Uint8Array, start?: number, end?: number): Uint8Array {
  const copy = Uint8Array.prototype.slice.call(this, start, end);
  if (isMask(this)) setMask(copy, true);
  return copy;
}

function subarray(this: Uint8Array, start?: number, end?: number): Uint8Array {
  const view = Uint8Array.prototype.subarray.call(this, start, end);
  teachToCopy(view);
  return view;
}

function teachToCopy(mask: object): void {
  if (!types.isUint8Array(mask) || Buffer.isBuffer(mask) || Object.hasOwn(mask, 'slice')) return;
  for (const value of [slice, subarray]) {
    Reflect.defineProperty(mask, value.name, { value, writable: true, configurable: true });
  }
}

/** Says what a u8 array is about to be filled with. */
export function setMask(array: object, mask: boolean): void {
  const [key, [start, end]] = locate(array);
  const known = spans.get(key);
  if (!known && !mask) return;
  if (mask) teachToCopy(array);
  const kept: Span[] = [];
  let [first, last] = [start, end];
  for (const [from, to] of known ?? []) {
    if (to < start || from > end) {
      kept.push([from, to]);
    } else if (mask) {
      [first, last] = [Math.min(first, from), Math.max(last, to)];
    } else {
      if (from < start) kept.push([from, start]);
      if (to > end) kept.push([end, to]);
    }
  }
  spans.set(key, mask ? [...kept, [first, last]] : kept);
}
