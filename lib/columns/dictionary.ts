// Strings never reach native code. Each is given a number here, which holds for a whole call.

import { RuntimeError } from '../core/errors';

/** The number of a string that only has to differ from every literal. */
const OTHER_STRING = 0xffffffff;

export class Dictionary {
  /** By number. A null is stored as 0, so that is the empty string. */
  readonly strings: string[] = [''];
  #numbers: Map<string, number> | undefined;

  private get numbers(): Map<string, number> {
    return (this.#numbers ??= new Map([['', 0]]));
  }

  /** Adds nothing, so that a stream which only compares its strings need not keep them. */
  find(text: string): number {
    return this.numbers.get(text) ?? OTHER_STRING;
  }

  add(text: string): number {
    const known = this.numbers.get(text);
    if (known !== undefined) return known;
    const { length } = this.strings;
    try {
      this.numbers.set(text, length);
    } catch (cause) {
      const message = `no room for more than ${length} different strings in one formula`;
      throw new RuntimeError(message, { code: 'ERR_OUT_OF_MEMORY', cause });
    }
    this.strings.push(text);
    return length;
  }

  /** The numbers in the order of their strings, and for each number its place in that order. */
  sorted(): { order: Uint32Array; ranks: Uint32Array } {
    const order = Uint32Array.from(this.strings.toSorted(), (text) => this.find(text));
    const ranks = new Uint32Array(order.length);
    order.forEach((number, rank) => (ranks[number] = rank));
    return { order, ranks };
  }
}
