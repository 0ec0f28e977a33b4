// Hands a list of JavaScript's strings to native code, a slice at a time. Encoding a string takes
// several times as long as recognising one that came just before, so repeats are encoded only once.

import { pieceOf, type ListedStrings } from '../../columns/strings';
import { encodeTexts } from '../../columns/texts';
import type { Task } from '../../runtime/task';
import type { Numbering } from './numbering';

/** These keep a slice to a few milliseconds, even if its strings are long or scattered in memory. */
const MOST_ROWS = 2 ** 15;
const MOST_ENCODED = 2 ** 13;
const MOST_UNITS = 2 ** 20;

const SLOT_BITS = 10;
const SLOTS = 2 ** SLOT_BITS;
/** A string of one character below this has a slot of its own, and needs no comparing. */
const LETTERS = 128;

/** Undefined while it is in use, since a getter in a list could make another call. */
let spareSlots: Uint16Array | undefined;

/** The strings of the rows up to `end`. */
interface Slice {
  strings: string[];
  end: number;
}

/** It looks at a few characters only. Strings that share a slot are merely encoded more often. */
function slotOf(text: string): number {
  const { length } = text;
  const end = (text.charCodeAt(length - 1) << 8) + (text.charCodeAt(length - 2) << 16);
  const rest = text.charCodeAt(0) * 977 + (text.charCodeAt(length >> 1) << 22);
  return Math.imul(length + end + rest, 0x9e3779b1) >>> (32 - SLOT_BITS);
}

/** Leaves out most repeats, and writes each row's place among the strings that are left. */
function withoutRepeats({ list, onOther }: ListedStrings, from: number, places: Uint32Array): Slice {
  const strings = [''];
  const slots = spareSlots?.fill(0) ?? new Uint16Array(SLOTS + LETTERS);
  spareSlots = undefined;
  const to = Math.min(from + MOST_ROWS, places.length);
  let units = 0;
  let row = from;
  for (; row < to && strings.length < SLOTS && units < MOST_UNITS; row++) {
    const text = list[row];
    let place = 0;
    if (typeof text !== 'string') {
      onOther(row, text);
    } else if (text.length > 1) {
      const slot = slotOf(text);
      place = slots[slot];
      if (strings[place] !== text) slots[slot] = place = strings.push(text) - 1;
      units += text.length;
    } else if (text.length === 1) {
      const code = text.charCodeAt(0);
      if (code < LETTERS) place = slots[SLOTS + code] ||= strings.push(text) - 1;
      else place = strings.push(text) - 1;
    }
    places[row] = place;
  }
  spareSlots = slots;
  return { strings, end: row };
}

function withRepeats({ list, onOther }: ListedStrings, from: number, rows: number): Slice {
  const strings = list.slice(from, Math.min(from + MOST_ENCODED, rows)) as string[];
  // A list that has shrunk is thus found to lack its strings.
  strings.length = Math.min(MOST_ENCODED, rows - from);
  let count = 0;
  for (let units = 0; count < strings.length && units < MOST_UNITS; count++) {
    if (typeof strings[count] !== 'string') {
      onOther(from + count, strings[count]);
      strings[count] = '';
    }
    units += strings[count].length;
  }
  strings.length = count;
  return { strings, end: from + count };
}

/** Gives the tasks that fill `numbers`. Each step of the generator reads one slice of the list. */
export function* tasksOfList(
  numbering: Numbering,
  listed: ListedStrings,
  numbers: Uint32Array,
  adds: boolean,
): Generator<Task, void> {
  const rows = numbers.length;
  /** Where most strings differ, looking for repeats is a waste, and is not tried again before here. */
  let nextTry = 0;
  for (let from = 0; from < rows;) {
    const looks = from >= nextTry;
    const { strings, end } = looks
      ? withoutRepeats(listed, from, numbers)
      : withRepeats(listed, from, rows);
    const own = end - from === rows ? numbers : numbers.subarray(from, end);
    const texts = encodeTexts(strings);
    if (looks && 2 * texts.count > own.length) nextTry = end + MOST_ROWS;
    yield looks
      ? numbering.numberRepeated(own, adds, texts)
      : numbering.number(own, adds, [{ piece: pieceOf(texts, 'wtf8'), at: 0 }]);
    from = end;
  }
}
