// Moves between instants and a time zone's clocks, row by row. The zone's transitions go into the
// program as tables for `lookup`, so a device needs no instruction for zones.

import { MAX_PRECISION } from '../../core/decimal-type';
import type { Rounding } from '../../core/operations';
import { NANOSECONDS, type TimeUnit } from '../../core/value-types';
import type { Zone } from '../../core/zone-names';
import {
  CYCLE_LENGTH,
  CYCLE_START,
  HISTORY_START,
  offsetAt,
  transitionsOf,
} from '../../text/zone-offsets';
import { constant, converted, Node, test, ValueList, type Blame } from '../terms';

/** A search starts from a table with an entry for each span of this many seconds, about 49 days. */
const SPAN = 2 ** 22;
const TABLES_END = CYCLE_START + CYCLE_LENGTH;

/** Arithmetic whose operands are known to leave room for the result, so that it cannot fail. */
export function computed(rule: string, a: Node, b: Node | number | bigint): Node {
  return new Node('apply', a.type, {
    rule,
    a,
    b: b instanceof Node ? b : constant(a.type, BigInt(b)),
  });
}

/** An i128 count of `from` as a count of `to`. Only a remainder with no `rounding` can fail. */
export function inUnit(
  count: Node,
  from: TimeUnit,
  to: TimeUnit,
  rounding?: Rounding,
  blame?: Blame,
): Node {
  const [own, wanted] = [NANOSECONDS[from], NANOSECONDS[to]];
  // Any 64-bit count of seconds or 32-bit count of days, in nanoseconds, fits 128 bits.
  if (own >= wanted) return own === wanted ? count : computed('mul', count, own / wanted);
  const c = constant('i128', wanted / own);
  return new Node('scale', 'i128', { a: count, c, digits: MAX_PRECISION, rounding, blame });
}

function element(table: ValueList, index: Node): Node {
  const column = { owner: table, part: 'table' } as const;
  return new Node('lookup', table.type, { a: index, column });
}

const tableOf = (type: 'i32' | 'i64', values: number[]): ValueList =>
  new ValueList(type, type === 'i64' ? values.map(BigInt) : values, true);

/** Ascending times that divide the years into periods. Period 0 lies before the first of them. */
class Periods {
  private readonly ends: ValueList;
  private readonly periodAtSpan: ValueList;
  private readonly mostEndsInSpan: number = 0;

  constructor(ends: number[]) {
    const periods: number[] = [];
    for (let time = HISTORY_START, period = 0; time < TABLES_END + SPAN; time += SPAN) {
      const earlier = period;
      while (ends[period] <= time) period++;
      periods.push(period);
      this.mostEndsInSpan = Math.max(this.mostEndsInSpan, period - earlier);
    }
    this.periodAtSpan = tableOf('i32', periods);
    this.ends = tableOf('i64', [...ends, TABLES_END]);
  }

  /** The number of the period that holds `time`, which must lie within the tables. */
  of(time: Node): Node {
    const span = computed('div', computed('sub', time, HISTORY_START), SPAN);
    let period = element(this.periodAtSpan, span);
    for (let i = 0; i < this.mostEndsInSpan; i++) {
      const hasEnded = test('ge', time, element(this.ends, period));
      period = computed('add', period, converted(hasEnded, 'i32'));
    }
    return period;
  }
}

interface ZoneTables {
  byInstant: Periods;
  /** The same periods, each ending at the time that its own clocks show then. */
  byClock: Periods;
  /** For each period, its offset and its first instant. */
  offsets: ValueList;
  starts: ValueList;
}

const tablesByZone = new Map<Zone, ZoneTables>();

function tablesOf(zone: string): ZoneTables {
  const transitions = transitionsOf(zone);
  const tables = tablesByZone.get(zone) ?? {
    byInstant: new Periods(transitions.map(({ at }) => at)),
    byClock: new Periods(transitions.map(({ at, before }) => at + before)),
    offsets: tableOf('i64', [offsetAt(zone, HISTORY_START), ...transitions.map((t) => t.after)]),
    starts: tableOf('i64', [Number.MIN_SAFE_INTEGER, ...transitions.map(({ at }) => at)]),
  };
  tablesByZone.set(zone, tables);
  return tables;
}

/** The second within the tables, as an i64, at which a zone has the offset that it has at `count`. */
function withinTables(count: Node, unit: TimeUnit): Node {
  const seconds = computed('greatest', inUnit(count, unit, 's', 'floor'), HISTORY_START);
  // No date type reaches this limit, so a time that is cut to it fails in any case.
  const time = converted(computed('least', seconds, 2n ** 62n), 'i64');
  const upToCycle = computed('least', time, CYCLE_START);
  return computed(
    'add',
    upToCycle,
    computed('mod', computed('sub', time, upToCycle), CYCLE_LENGTH),
  );
}

const plusSeconds = (count: Node, unit: TimeUnit, seconds: Node): Node =>
  computed('add', count, inUnit(converted(seconds, 'i128'), 's', unit));

/** The time on the zone's clocks at an instant. Both are i128 counts of `unit`, a second or finer. */
export function clockAt(zone: Zone, instant: Node, unit: TimeUnit): Node {
  if (typeof zone === 'number') return plusSeconds(instant, unit, constant('i128', BigInt(zone)));
  const { byInstant, offsets } = tablesOf(zone);
  return plusSeconds(instant, unit, element(offsets, byInstant.of(withinTables(instant, unit))));
}

/** The reverse of `clockAt`. It treats skipped and repeated times as `firstInstantOf` does. */
export function instantAt(zone: Zone, clock: Node, unit: TimeUnit): Node {
  if (typeof zone === 'number') return plusSeconds(clock, unit, constant('i128', BigInt(-zone)));
  const { byClock, offsets, starts } = tablesOf(zone);
  const time = withinTables(clock, unit);
  const period = byClock.of(time);
  const unlessSkipped = computed('sub', time, element(offsets, period));
  const instant = computed('greatest', unlessSkipped, element(starts, period));
  return plusSeconds(clock, unit, computed('sub', instant, time));
}
