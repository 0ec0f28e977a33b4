// How far a time zone's clocks are ahead of UTC. The package has no zone data of its own: it reads
// the offsets from the text that Intl prints. Every time here is a count of seconds from 1970.

import { formatOf, type Zone } from '../core/zone-names';

const HOUR = 3600;
const DAY = 24 * HOUR;

const startOfYear = (year: number): number => Date.UTC(year, 0) / 1000;

/** No zone's offset changed before this time. */
export const HISTORY_START = startOfYear(1840);
/** From this time on, every zone follows a yearly rule, and so repeats itself with the calendar. */
export const CYCLE_START = startOfYear(2100);
/** The calendar, weekdays included, repeats after 400 years. */
export const CYCLE_LENGTH = startOfYear(2500) - CYCLE_START;

/** A Date holds no time further from 1970. */
const DATE_LIMIT = 8.64e12;

/** The moment `at` which a zone's offset changes from `before` to `after`. */
export interface Transition {
  at: number;
  before: number;
  after: number;
}

function parseOffset(text: string): number {
  const match = /GMT([+\u2212-])(\d\d):(\d\d)(?::(\d\d))?/.exec(text);
  if (!match) return 0;
  const size = Number(match[2]) * HOUR + Number(match[3]) * 60 + Number(match[4] ?? 0);
  return match[1] === '+' ? size : -size;
}

const offsetsByText: Record<string, number> = {};

export function offsetAt(zone: Zone, time: number): number {
  if (typeof zone === 'number') return zone;
  const text = formatOf(zone).format(Math.min(Math.max(time, -DATE_LIMIT), DATE_LIMIT) * 1000);
  return (offsetsByText[text] ??= parseOffset(text));
}

/** The first transition after `low`, given that the offset at `high` is no longer `before`. */
function bisect(zone: Zone, low: number, high: number, before: number): Transition {
  while (high - low > 1) {
    // Most transitions are on the hour, so trying whole hours first halves the calls to Intl.
    const half = Math.floor((low + high) / 2);
    const hour = Math.round(half / HOUR) * HOUR;
    const middle = hour > low && hour < high ? hour : high % HOUR === 0 ? high - 1 : half;
    if (offsetAt(zone, middle) === before) low = middle;
    else high = middle;
  }
  return { at: high, before, after: offsetAt(zone, high) };
}

/** Samples the offset every `interval`, so it misses a change that is undone sooner than that. */
function transitionsBetween(zone: Zone, from: number, to: number, interval: number): Transition[] {
  const found: Transition[] = [];
  for (let time = from, offset = offsetAt(zone, from); time < to;) {
    const next = Math.min(time + interval, to);
    if (offsetAt(zone, next) === offset) {
      time = next;
    } else {
      const transition = bisect(zone, time, next, offset);
      found.push(transition);
      ({ at: time, after: offset } = transition);
    }
  }
  return found;
}

/**
 * The first instant at which the zone's clocks show the time `clock` or a later one. So a time that
 * comes twice gives the earlier instant, and one that is skipped gives the end of the gap.
 */
export function firstInstantOf(zone: Zone, clock: number): number {
  let instant = clock - offsetAt(zone, clock - DAY);
  for (const { at, before, after } of transitionsBetween(zone, clock - DAY, clock + DAY, 2 * DAY)) {
    if (clock >= at + before) instant = Math.max(clock - after, at);
  }
  return instant;
}

/** A zone's transitions after the start of a year, and up to the start of the next. */
type Year = readonly Transition[];

/** By their length and first weekday: the first year of the cycle to have them. */
const yearsByCalendar = new Map<string, number>();

function searched(zone: string, year: number): Year {
  const [start, end] = [startOfYear(year), startOfYear(year + 1)];
  // Summer time began in the 20th century. Its shortest spell is an hour short of seven days.
  let interval = year < 1900 ? 366 * DAY : 6.5 * DAY;
  if (start >= CYCLE_START) {
    // Years with one calendar have the same transitions, so only 14 of the 400 are searched.
    const calendar = `${(start / DAY) % 7} ${end - start}`;
    const model = yearsByCalendar.get(calendar) ?? year;
    yearsByCalendar.set(calendar, model);
    if (model !== year) {
      const shift = start - startOfYear(model);
      return transitionsInYear(zone, model).map((t) => ({ ...t, at: t.at + shift }));
    }
    interval = 30 * DAY;
  }
  return transitionsBetween(zone, start, end, interval);
}

const yearsByZone = new Map<string, Map<number, Year>>();

/** A call of Intl takes microseconds and a year needs about 70, so a year is searched only when wanted. */
export function transitionsInYear(zone: string, year: number): Year {
  const years = yearsByZone.get(zone) ?? new Map<number, Year>();
  const known = years.get(year) ?? searched(zone, year);
  yearsByZone.set(zone, years.set(year, known));
  return known;
}

/** The years that hold the transitions after `from` and up to `to`. */
export function yearsBetween(from = HISTORY_START, to = CYCLE_START + CYCLE_LENGTH): number[] {
  const [first, last] = [from, to].map((time) => {
    const within = Math.min(Math.max(time, HISTORY_START), CYCLE_START + 2 * CYCLE_LENGTH);
    return new Date(within * 1000).getUTCFullYear();
  });
  return Array.from({ length: last - first + 1 }, (_, i) => first + i);
}

/** The transitions after `from` and up to `to`, in order. By default that is the end of the first cycle. */
export function transitionsOf(
  zone: Zone,
  from = HISTORY_START,
  to = CYCLE_START + CYCLE_LENGTH,
): readonly Transition[] {
  if (typeof zone === 'number') return [];
  return yearsBetween(from, to)
    .flatMap((year) => transitionsInYear(zone, year))
    .filter(({ at }) => at > from && at <= to);
}
