// Where Arrow's strings lie, for native code to read them there, and the buffers of a result's.

import type { Data } from 'apache-arrow';
import type { Bits } from '../columns/bitmaps';
import { hostFacts } from '../columns/host-arrays';
import type { StringTable } from '../columns/string-table';
import type { Piece, StringBytes } from '../columns/strings';
import { rangeError, shown, typeError } from '../core/arguments';
import { Task } from '../runtime/task';
import { typeIdOf, TYPE_ID } from './data-types';

const VIEW_BYTES = 16;

const NO_STRINGS: StringBytes = { form: 'views', views: new Uint8Array(0), buffers: [] };

const isView = ({ type }: Data): boolean => typeIdOf(type) === TYPE_ID.utf8View;

const notText = (what: string): TypeError =>
  typeError(`${what} has a chunk that does not hold text`);

function toBytes(what: string, bytes: unknown): Uint8Array {
  if (hostFacts(what, bytes)?.type === 'u8') return bytes as Uint8Array;
  throw notText(what);
}

export function heldStrings(chunk: Data): number {
  const { values, valueOffsets } = chunk as Partial<
    Record<'values' | 'valueOffsets', ArrayLike<unknown>>
  >;
  return isView(chunk)
    ? Math.floor((values?.length ?? 0) / VIEW_BYTES)
    : Math.max((valueOffsets?.length ?? 0) - 1, 0);
}

function bytesOf(what: string, data: Data, count: number): StringBytes {
  const bytes = toBytes(what, data.values);
  if (isView(data)) {
    const buffers = data.variadicBuffers.map((each) => toBytes(what, each));
    return { form: 'views', views: bytes, buffers };
  }
  const offsets = data.valueOffsets as unknown;
  const type = hostFacts(what, offsets)?.type;
  if (type === 'i64') return { form: 'large', bytes, offsets: offsets as BigInt64Array };
  if (type !== 'i32' && type !== 'u32') throw notText(what);
  return { form: 'utf8', texts: { count, bytes, bounds: offsets as Uint32Array, step: 1 } };
}

/** The Data has strings for its first `held` rows. */
export const pieceOfData = (what: string, data: Data, held: number, validity: Bits): Piece => ({
  rows: data.length,
  held,
  strings: held > 0 ? bytesOf(what, data, held) : NO_STRINGS,
  validity,
});

/** The offsets and the bytes of a Utf8 chunk, whose `numbers` are those of `strings`. */
export function textBuffers(
  where: string,
  numbers: Uint32Array,
  strings: StringTable,
): [Int32Array, Uint8Array] {
  const [first, bytes] = new Task('writeUtf8').texts(strings.texts).read(numbers).runNow(where);
  if (bytes) return [new Int32Array(first), new Uint8Array(bytes)];
  const text = shown(strings.at(new Uint32Array(first)[0]));
  throw rangeError(`${where}: ${text} has half of a surrogate pair, which UTF-8 cannot hold`);
}
