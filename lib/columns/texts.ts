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

/** A longer string would get pages of its own from V8, which doubles the time of encoding it. */
const MOST_JOINED = 2 ** 15;

function newBytes(length: number): Buffer {
  if (length < 2 ** 31) return Buffer.allocUnsafe(length);
  throw new RuntimeError('no room for 2 GiB of text at once', { code: 'ERR_OUT_OF_MEMORY' });
}

function writeWithHalves(text: string, bytes: Buffer, at: number): void {
  for (const part of text.split(/(\p{Surrogate})/u)) {
    if (part.isWellFormed()) {
      at += bytes.write(part, at);
    } else {
      const unit = part.charCodeAt(0);
      bytes.set([0xed, 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f)], at);
      at += 3;
    }
  }
}

/** Gives how many bytes were written. One call for many strings is far quicker than one for each. */
function writeJoined(list: readonly string[], from: number, to: number, bytes: Buffer): number {
  let [joined, at] = ['', 0];
  for (let i = from; i < to; i++) {
    const text = list[i];
    if (joined.length + text.length > MOST_JOINED) {
      at += bytes.write(joined, at);
      joined = '';
    }
    joined += text;
  }
  return at + bytes.write(joined, at);
}

/** Writes the bounds among the bytes. False if a string has half of a surrogate pair. */
function countBytes(list: readonly string[], from: number, bounds: Uint32Array): boolean {
  let isWellFormed = true;
  for (let i = 1, bytes = 0; i < bounds.length; i++) {
    const text = list[from + i - 1];
    for (let at = 0; at < text.length; at++) {
      const point = text.codePointAt(at) as number;
      bytes += point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
      if (point >= 0x10000) at++;
      else if (point >= 0xd800 && point <= 0xdfff) isWellFormed = false;
    }
    // A count that is too large must stay so, to be refused.
    bounds[i] = Math.min(bytes, 2 ** 31);
  }
  return isWellFormed;
}

/** Every element must be a string. It takes some 30 ns for each, so give a long list in slices. */
export function encodeTexts(list: readonly string[], from = 0, to = list.length): Texts {
  const count = to - from;
  const bounds = newHostArray('text', 'u32', count + 1);
  let units = 0;
  for (let i = 0; i < count; i++) bounds[i + 1] = units += list[from + i].length;
  // With room for one more character, only ASCII is written as just as many bytes as it has units.
  const room = newBytes(units + 4);
  if (writeJoined(list, from, to, room) === units)
    return { count, bytes: room.subarray(0, units), bounds, step: 1 };

  const isWellFormed = countBytes(list, from, bounds);
  const bytes = newBytes(bounds[count]);
  if (isWellFormed) writeJoined(list, from, to, bytes);
  else for (let i = 0; i < count; i++) writeWithHalves(list[from + i], bytes, bounds[i]);
  return { count, bytes, bounds, step: 1 };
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
