// Strings by their numbers, as native code spells them. Each is decoded when it is first wanted.

import { isAscii } from 'node:buffer';
import { textAt, type Texts } from './texts';

/** ASCII is decoded this many strings at a time, and cut up, which is several times as fast. */
const BLOCK_BITS = 6;
/** A string that is cut from a block keeps all of the block alive, so long ones are decoded alone. */
const LONGEST_BLOCK = 2 ** 13;

export class StringTable {
  private decoded: (string | undefined)[] | undefined;
  /** Null for a block that cannot be cut up. */
  private blocks: (string | null | undefined)[] | undefined;

  /** The texts are WTF-8, and lie end to end. */
  constructor(readonly texts: Texts) {}

  get length(): number {
    return this.texts.count;
  }

  at(number: number): string {
    return ((this.decoded ??= new Array<string>(this.length))[number] ??= this.decode(number));
  }

  /** Writes the strings of `numbers`, from `from` up to `to`, to the same places in `list`. */
  fill(list: string[], numbers: ArrayLike<number>, from = 0, to = numbers.length): string[] {
    for (let i = from; i < to; i++) list[i] = this.at(numbers[i]);
    return list;
  }

  private decode(number: number): string {
    const { bounds, count } = this.texts;
    const index = number >>> BLOCK_BITS;
    const blocks = (this.blocks ??= new Array<string>((count >>> BLOCK_BITS) + 1));
    const start = bounds[index << BLOCK_BITS];
    if (blocks[index] === undefined)
      blocks[index] = this.asciiBetween(start, bounds[Math.min((index + 1) << BLOCK_BITS, count)]);
    const text = blocks[index]?.slice(bounds[number] - start, bounds[number + 1] - start);
    return text ?? textAt(this.texts, number);
  }

  private asciiBetween(start: number, end: number): string | null {
    const { buffer, byteOffset } = this.texts.bytes;
    const bytes = Buffer.from(buffer, byteOffset + start, end - start);
    return bytes.length <= LONGEST_BLOCK && isAscii(bytes) ? bytes.toString('latin1') : null;
  }
}

/** That of a call which gives no strings. */
export const NO_STRINGS = new StringTable({
  count: 1,
  bytes: new Uint8Array(0),
  bounds: new Uint32Array(2),
  step: 1,
});
