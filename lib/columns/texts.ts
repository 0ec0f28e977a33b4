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

/** Every element must be a string. It takes some 50 ns for each, so give a long list in slices. */
export function encodeTexts(all: readonly string[], from = 0, to = all.length): Texts {
  const list = from === 0 && to === all.length ? all : all.slice(from, to);
  const count = list.length;
  const bounds = newHostArray('text', 'u32', count + 1);
  let units = 0;
  for (let i = 0; i < count; i++) bounds[i + 1] = units += list[i].length;
  // One call for all the strings is several times as fast as one for each. It serves ASCII, in which
  // a string has as many bytes as its length says.
  if (units <= MOST_JOINED) {
    const bytes = Buffer.from(list.join(''));
    if (bytes.length === units) return { count, bytes, bounds, step: 1 };
  }
  return { count, bytes: encodeEach(list, bounds), bounds, step: 1 };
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
