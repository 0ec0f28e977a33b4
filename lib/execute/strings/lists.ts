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

/** By code. Numbering them all is worth it only for many rows. */
const LETTERS = Array.from({ length: 0x80 }, (_, code) => String.fromCharCode(code));
const LEAST_FOR_LETTERS = 2 ** 12;

/** By slot: the place of the latest string. Undefined while in use, as a getter could make another call. */
let spareSlots: Uint16Array | undefined;

/** The strings of the rows up to `end`. */
interface Slice {
  strings: string[];
  end: number;
}

/** It looks at a few characters only. Strings that share a slot are merely encoded more often. */
function slotOf(text: string): number {
  const { length } = text;
  if (length < 2) return length && text.charCodeAt(0) % SLOTS;
  const end = (text.charCodeAt(length - 1) << 8) + (text.charCodeAt(length - 2) << 16);
  const rest = text.charCodeAt(0) * 977 + (text.charCodeAt(length >> 1) << 22);
  return Math.imul(length + end + rest, 0x9e3779b1) >>> (32 - SLOT_BITS);
}

/** Flags are common enough to have a loop of their own. It stops at a row that is no ASCII letter. */
function placeLetters(
  list: readonly unknown[],
  from: number,
  to: number,
  places: Uint32Array,
): number {
  for (let row = from; row < to; row++) {
    const text = list[row];
    if (typeof text !== 'string' || text.length !== 1) return row;
    const code = text.charCodeAt(0);
    if (code > 0x7f) return row;
    places[row] = code;
  }
  return to;
}

/** Leaves out most repeats, and writes each row's place among the strings that are left. */
function withoutRepeats(
  { list, onOther }: ListedStrings,
  from: number,
  places: Uint32Array,
): Slice {
  const to = Math.min(from + MOST_ROWS, places.length);
  let row = to - from >= LEAST_FOR_LETTERS ? placeLetters(list, from, to, places) : from;
  const strings = row > from ? [...LETTERS] : [];
  const empty = strings.push('') - 1;
  const slots = (spareSlots ?? new Uint16Array(SLOTS)).fill(empty);
  spareSlots = undefined;
  for (let units = 0; row < to && strings.length < SLOTS && units < MOST_UNITS; row++) {
    const text = list[row];
    if (typeof text === 'string') {
      const slot = slotOf(text);
      if (strings[slots[slot]] !== text) slots[slot] = strings.push(text) - 1;
      places[row] = slots[slot];
      units += text.length;
    } else {
      onOther(row, text);
      places[row] = empty;
    }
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
