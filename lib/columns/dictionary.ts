// Strings never reach native code. Each is given a number here, which holds for a whole call.

import { RuntimeError } from '../core/errors';

/** The number of a string that only has to differ from every literal. */
const OTHER_STRING = 0xffffffff;

/** The number of bytes that are not valid UTF-8. A program fails the rows that have it. */
export const INVALID_TEXT = 0xfffffffe;

/** V8 hashes a longer string by its length alone, so a Map of many such takes quadratic time. */
const LONGEST_HASHED = 16383;

const digestOf = (text: string): string =>
  process
    .getBuiltinModule('node:crypto')
    .createHash('sha256')
    .update(text, 'utf16le')
    .digest('hex');

export class Dictionary {
  /** By number. A null is stored as 0, so that is the empty string. */
  readonly strings: string[] = [''];
  private readonly byText = new Map([['', 0]]);
  private readonly byDigest = new Map<string, number>();

  /** Adds nothing, so that a stream which only compares its strings need not keep them. */
  readonly find = (text: string): number =>
    (text.length > LONGEST_HASHED ? this.byDigest.get(digestOf(text)) : this.byText.get(text)) ??
    OTHER_STRING;

  readonly add = (text: string): number => {
    const isLong = text.length > LONGEST_HASHED;
    const numbers = isLong ? this.byDigest : this.byText;
    const key = isLong ? digestOf(text) : text;
    const known = numbers.get(key);
    if (known !== undefined) return known;
    const { length } = this.strings;
    try {
      numbers.set(key, length);
    } catch (cause) {
      const message = `no room for more than ${length} different strings in one formula`;
      throw new RuntimeError(message, { code: 'ERR_OUT_OF_MEMORY', cause });
    }
    this.strings.push(text);
    return length;
  };

  /** The numbers in the order of their strings, and for each number its place in that order. */
  sorted(): { order: Uint32Array; ranks: Uint32Array } {
    const order = Uint32Array.from(this.strings.toSorted(), this.find);
    const ranks = new Uint32Array(order.length);
    order.forEach((number, rank) => (ranks[number] = rank));
    return { order, ranks };
  }
}
