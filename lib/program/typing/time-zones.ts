// Moves between instants and a time zone's clocks, row by row. The zone's transitions go into the
// program as tables for `lookup`, so a device needs no instruction for zones.

import { shown } from '../../core/arguments';
import { MAX_PRECISION } from '../../core/decimal-type';
import { KIND } from '../../core/failures';
import type { Rounding } from '../../core/operations';
import { NANOSECONDS, type TimeUnit } from '../../core/value-types';
import type { Zone } from '../../core/zone-names';
import { CYCLE_LENGTH, CYCLE_START, HISTORY_START } from '../../text/zone-offsets';
import {
  constant,
  converted,
  isAbsent,
  Node,
  test,
  type Blame,
  type Invocation,
  type Term,
} from '../terms';
import { PAGE, SPAN, ZoneInput, ZoneUse, type ZoneArrays } from '../zone-tables';

/** Arithmetic whose operands are known to leave room for the result, so that it cannot fail. */
export function computed(rule: string, a: Node, b: Node | number | bigint): Node {
  return new Node('apply', a.type, {
    rule,
    a,
    b: b instanceof Node ? b : constant(a.type, BigInt(b)),
  });
}

export const chosen = (a: Node, b: Node, c: Node): Node => new Node('choose', b.type, { a, b, c });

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

/** The one transition of a zone that matters at a time. All of these are i64 counts of seconds. */
export interface NearTransition {
  /** How long after the transition the time is. It is negative if the time comes first. */
  since: Node;
  /** The zone's offsets on its two sides. */
  before: Node;
  after: Node;
  /** With a column of zones: whether the row's string names one. If not, the offsets are 0. */
  isKnown: Node | undefined;
}

/** `seconds` is an i64, and `zone` a name or the node of a string. */
export function transitionNear(zone: string | Node, seconds: Node): NearTransition {
  // The history is shorter than a cycle, so the remainder changes only the times after the first cycle.
  const inCycle = computed('sub', computed('greatest', seconds, HISTORY_START), CYCLE_START);
  const folded = computed('mod', inCycle, CYCLE_LENGTH);
  const position = computed('add', folded, CYCLE_START - HISTORY_START);
  const use = new ZoneUse(zone, computed('div', position, PAGE));
  const read = (table: keyof ZoneArrays, type: 'i32' | 'i64', a: Node): Node => {
    const column = { owner: new ZoneInput(use, table), part: 'table' } as const;
    return converted(new Node('lookup', type, { a, column }), 'i64');
  };
  const start = typeof zone === 'string' ? undefined : read('zones', 'i32', zone);
  const page = read('pages', 'i32', start ? computed('add', use.page, start) : use.page);
  const which = read('spans', 'i32', computed('add', page, computed('div', position, SPAN)));
  return {
    since: computed('sub', position, read('at', 'i64', which)),
    before: read('before', 'i64', which),
    after: read('after', 'i64', which),
    isKnown: start && test('ne', start, constant('i64', 0n)),
  };
}

/** How far the clocks are ahead of UTC, if the time that was asked about is an instant. */
export const offsetOf = ({ since, before, after }: NearTransition): Node =>
  chosen(test('lt', since, constant('i64', 0n)), before, after);

/** `value`, which fails where it is not null and the string `zone` names no zone. */
export function inKnownZone(call: Invocation, value: Node, zone: Term, isKnown: Node): Node {
  const blame = call.blame([zone], (_, [name]) => ({
    kind: KIND.domain,
    expression: `Unknown time zone ${shown(name)}`,
  }));
  const isNull = isAbsent(value);
  const b = value.canBeNull ? new Node('either', 'u8', { a: isNull, b: isKnown }) : isKnown;
  // An error shows the operands of the instruction that failed, so the check is made on the string.
  const checked = new Node('ensure', 'u32', { a: zone.node, b, blame });
  return new Node('ensure', value.type, { a: value, b: test('eq', checked, checked) });
}

/** An i128 count of `unit` as an i64 count of seconds. */
function secondsOf(count: Node, unit: TimeUnit): Node {
  const seconds = computed('greatest', inUnit(count, unit, 's', 'floor'), HISTORY_START);
  // No date type reaches this limit, so a time that is cut to it fails in any case.
  return converted(computed('least', seconds, 2n ** 62n), 'i64');
}

const plusSeconds = (count: Node, unit: TimeUnit, seconds: Node): Node =>
  computed('add', count, inUnit(converted(seconds, 'i128'), 's', unit));

/** The time on the zone's clocks at an instant. Both are i128 counts of `unit`, a second or finer. */
export function clockAt(zone: Zone, instant: Node, unit: TimeUnit): Node {
  if (typeof zone === 'number') return plusSeconds(instant, unit, constant('i128', BigInt(zone)));
  return plusSeconds(instant, unit, offsetOf(transitionNear(zone, secondsOf(instant, unit))));
}

/** The reverse of `clockAt`. It treats skipped and repeated times as `firstInstantOf` does. */
export function instantAt(zone: Zone, clock: Node, unit: TimeUnit): Node {
  if (typeof zone === 'number') return plusSeconds(clock, unit, constant('i128', BigInt(-zone)));
  const { since, before, after } = transitionNear(zone, secondsOf(clock, unit));
  // A clock time that is skipped is moved back only as far as the transition.
  const ahead = chosen(test('lt', since, before), before, computed('least', after, since));
  return plusSeconds(clock, unit, computed('mul', ahead, -1));
}
