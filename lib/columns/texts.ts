// The one form in which texts go to native code, and JavaScript's strings to and from that form.
// JavaScript's become WTF-8, which is UTF-8 with three bytes for half of a surrogate pair. Node's own
// encoder would turn every such half into the same replacement character.

import { RuntimeError } from '../core/errors';
import { newHostArray } from './host-arrays';

/** Text `i` runs from `bounds[i * step]` to the bound after that one. */
export interface Texts {
  count: number;
  bytes: Uint8Array;
  bounds: Uint32Array;
  /** 1 if the texts lie end to end, and 2 if each has a start and an end of its own. */
  step: number;
}

/** Strings are joined only up to this length, which is well within what V8 allows. */
const MOST_JOINED = 2 ** 26;

function newBytes(length: number): Buffer {
  if (length < 2 ** 32) return Buffer.allocUnsafe(length);
  throw new RuntimeError('no room for 4 GiB of text at once', { code: 'ERR_OUT_OF_MEMORY' });
}

/** Writes a string that has half of a surrogate pair, and gives where it ends. */
function writeIllFormed(text: string, bytes: Buffer, at: number): number {
  for (const part of text.split(/(\p{Surrogate})/u)) {
    if (part.isWellFormed()) {
      at += bytes.write(part, at);
    } else {
      const unit = part.charCodeAt(0);
      bytes.set([0xed, 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f)], at);
      at += 3;
    }
  }
  return at;
}

function encodeEach(list: readonly string[], bounds: Uint32Array): Buffer {
  // A replacement character has three bytes too, so Node's count is right for WTF-8.
  const bytes = newBytes(list.reduce((sum, text) => sum + Buffer.byteLength(text), 0));
  let at = 0;
  list.forEach((text, i) => {
    at = text.isWellFormed() ? at + bytes.write(text, at) : writeIllFormed(text, bytes, at);
    bounds[i + 1] = at;
  });
  return bytes;
}

/** Changes bounds among the code units of `joined` to bounds among its bytes. False if it has a half. */
function countBytes(joined: string, bounds: Uint32Array): boolean {
  for (let i = 1, at = 0, bytes = 0; i < bounds.length; i++) {
    for (const end = bounds[i]; at < end; at++) {
      const unit = joined.charCodeAt(at);
      if (unit >> 11 !== 0x1b) bytes += unit < 0x80 ? 1 : unit < 0x800 ? 2 : 3;
      else if (unit < 0xdc00 && ++at < end && joined.charCodeAt(at) >> 10 === 0x37) bytes += 4;
      else return false;
    }
    bounds[i] = bytes;
  }
  return true;
}

/** Every element must be a string. It takes some 50 ns for each, so give a long list in slices. */
export function encodeTexts(list: readonly string[], from = 0, to = list.length): Texts {
  const count = to - from;
  const bounds = newHostArray('text', 'u32', count + 1);
  // One call for all the strings is several times as fast as one for each, and `+` beats `join`.
  let joined = '';
  let units = 0;
  for (let i = 0; i < count && units <= MOST_JOINED; i++) {
    const text = list[from + i];
    bounds[i + 1] = units += text.length;
    if (units <= MOST_JOINED) joined += text;
  }
  if (units <= MOST_JOINED) {
    // With room for one more character, only ASCII is written as just as many bytes as it has units.
    const room = newBytes(units + 4);
    if (room.write(joined) === units) return { count, bytes: room.subarray(0, units), bounds, step: 1 };
    if (countBytes(joined, bounds)) return { count, bytes: Buffer.from(joined), bounds, step: 1 };
  }
  return { count, bytes: encodeEach(list.slice(from, to), bounds), bounds, step: 1 };
}

export function textAt({ bytes, bounds, step }: Texts, i: number): string {
  const [start, end] = [bounds[i * step], bounds[i * step + 1]];
  const own = Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start);
  let text = '';
  let from = 0;
  for (let at = own.indexOf(0xed); at >= 0; at = own.indexOf(0xed, at + 1)) {
    if (own[at + 1] >> 5 !== 0b101 || own[at + 2] >> 6 !== 0b10) continue;
    const half = 0xd000 | ((own[at + 1] & 0x3f) << 6) | (own[at + 2] & 0x3f);
    text += own.toString('utf8', from, at) + String.fromCharCode(half);
    from = at + 3;
  }
  return text + own.toString('utf8', from);
}
