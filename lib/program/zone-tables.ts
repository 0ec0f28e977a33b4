// The tables in which a program looks up the offsets of time zones.
//
// A time's position is its second, counted from HISTORY_START. Positions are cut into spans of three
// days, so short that at most one transition matters in each, and spans are gathered in pages of about
// a year. Asking Intl is slow, so the tables hold only the pages that some row needs.

import { rangeError } from '../core/arguments';
import type { Zone } from '../core/zone-names';
import {
  CYCLE_LENGTH,
  CYCLE_START,
  HISTORY_START,
  offsetAt,
  transitionsOf,
  type Transition,
} from '../text/zone-offsets';
import type { Node } from './terms';

export const SPAN = 2 ** 18;
const SPANS_IN_PAGE = 128;
export const PAGE = SPAN * SPANS_IN_PAGE;
export const PAGES = Math.ceil((CYCLE_START + CYCLE_LENGTH - HISTORY_START) / PAGE);

/** No clock is further from UTC, so a span serves clock times too if it looks this far beyond its ends. */
const REACH = 86_400;
/** Stands for a page that is left out. A lookup that it leads to fails, and so cannot be wrong. */
const ABSENT = -(2 ** 30);

export interface ZoneArrays {
  /** By a string's number: where its zone starts in `pages`. It is 0 if the string names no zone. */
  zones: Int32Array;
  /** By zone and page: what to add to the number of a span, to give its place in `spans`. */
  pages: Int32Array;
  /** The transition that matters in the span, as a place in the next three. */
  spans: Int32Array;
  /** The position of a transition, and the offsets on its two sides. */
  at: BigInt64Array;
  before: BigInt64Array;
  after: BigInt64Array;
}

/** One place where a program reads offsets. The driver fills its tables before each job. */
export class ZoneUse {
  /** `zone` is a name, or the node of a string. `page` gives the page of a row's time. */
  constructor(
    public zone: string | Node,
    public page: Node,
  ) {}
}

/** The owner of an input that is one of those tables. */
export class ZoneInput {
  constructor(
    readonly use: ZoneUse,
    readonly table: keyof ZoneArrays,
  ) {}
}

/** The array itself if it has `length` elements, and otherwise a longer copy that ends in ABSENT. */
function withRoom(array: Int32Array, length: number): Int32Array {
  if (length <= array.length) return array;
  const longer = new Int32Array(Math.max(length, 2 * array.length)).fill(ABSENT, array.length);
  longer.set(array);
  return longer;
}

export class ZoneTables {
  private zones: Int32Array = new Int32Array(0);
  private pages: Int32Array = new Int32Array(0);
  private spans: Int32Array = new Int32Array(0);
  private spanCount = 0;
  private readonly transitions: Transition[] = [];
  /** By their order in `pages`. */
  private readonly held: Zone[] = [];
  private readonly starts = new Map<Zone, number>();
  private made: ZoneArrays | undefined;

  /** `first` starts at 0 in `pages`. With a column of zones, it stands in for every unknown name. */
  constructor(first: Zone) {
    this.append(first);
  }

  get arrays(): ZoneArrays {
    const { zones, pages, spans, transitions } = this;
    const each = (part: keyof Transition): BigInt64Array =>
      BigInt64Array.from(transitions, (transition) => BigInt(transition[part]));
    this.made ??= {
      zones,
      pages,
      spans,
      at: each('at'),
      before: each('before'),
      after: each('after'),
    };
    return this.made;
  }

  /** Where the zone of a string starts in `pages`. `zoneOf` is called only for a number that is new. */
  addString(number: number, zoneOf: (number: number) => Zone | undefined): number {
    this.zones = withRoom(this.zones, number + 1);
    if (this.zones[number] === ABSENT) {
      const zone = zoneOf(number);
      if (zone !== undefined && !this.starts.has(zone)) this.starts.set(zone, this.append(zone));
      this.zones[number] = zone === undefined ? 0 : (this.starts.get(zone) as number);
      this.made = undefined;
    }
    return this.zones[number];
  }

  /** Adds a page of the zone that starts at `start`, unless it is there already. */
  addPage(start: number, page: number): void {
    if (this.pages[start + page] !== ABSENT) return;
    const zone = this.held[start / PAGES];
    const from = HISTORY_START + page * PAGE - REACH;
    const found = transitionsOf(zone, from, from + PAGE + 2 * REACH);
    const offset = found[0]?.before ?? offsetAt(zone, from);
    const first = this.spanCount;
    this.spanCount += SPANS_IN_PAGE;
    this.spans = withRoom(this.spans, this.spanCount);
    this.pages[start + page] = first - page * SPANS_IN_PAGE;
    this.made = undefined;

    // Each transition serves from the first span that reaches it. The first is there to give an offset.
    let previous = -Infinity;
    for (const { at, before, after } of [
      { at: -Infinity, before: offset, after: offset },
      ...found,
    ]) {
      if (at - previous <= SPAN + 2 * REACH)
        throw rangeError(`the time zone '${zone}' changes its offset twice within five days`);
      previous = at;
      const span = Math.max(Math.ceil((at - from - 2 * REACH) / SPAN) - 1, 0);
      this.spans.fill(this.transitions.length, first + span, this.spanCount);
      this.transitions.push({ at: Math.max(at - HISTORY_START, -PAGE), before, after });
    }
  }

  private append(zone: Zone): number {
    this.pages = withRoom(this.pages, this.held.push(zone) * PAGES);
    return (this.held.length - 1) * PAGES;
  }
}
