// What a zone's clocks show at a date or a timestamp, for `truncate` and `extract`. It is all done in
// 64 bits, in steps that cannot overflow for any value of any type.

import { typeError } from '../../core/arguments';
import { NANOSECONDS, type TimeType } from '../../core/time-type';
import { writtenOffset } from '../../core/zone-names';
import { constant, converted, Node, test, type Invocation, type Term } from '../terms';
import { ZONING_REMEDY } from './time';
import {
  chosen,
  computed,
  inKnownZone,
  offsetOf,
  transitionNear,
  type NearTransition,
} from './time-zones';

const DAY = 86_400;

const whole = (n: number | bigint): Node => constant('i64', BigInt(n));

export function floored(a: Node, divisor: number | bigint): Node {
  if (Number(divisor) === 1) return a;
  const fields = { rule: 'mul_div', rounding: 'floor', a, b: whole(1), c: whole(divisor) } as const;
  return new Node('apply', 'i64', fields);
}

/** What is left of `a` after `floored`, if `a` is not below `least`. */
export const remainder = (a: Node, divisor: number, least: number): Node =>
  computed('mod', computed('add', a, Math.ceil(-least / divisor) * divisor), divisor);

const wrapping = (rule: string, a: Node, b: Node): Node =>
  new Node('apply', 'i64', { rule, policy: 'wrapping', a, b });

/** By timestamp and zone, so that several fields of one time share the lookups. */
const nearByTime = new WeakMap<Node, Map<string | Node, NearTransition>>();

export class Clock {
  private readonly type: TimeType;
  private readonly perSecond: bigint;
  private readonly seconds: Node;
  /** Undefined in UTC. */
  private offset: Node | undefined;
  /** Undefined if the zone's offset never changes. */
  private near: NearTransition | undefined;

  /** `x` is a date or a timestamp. `zone` is a name or a string's term, and otherwise the type's own. */
  constructor(
    private readonly call: Invocation,
    private readonly x: Term,
    zone: string | Term | undefined,
  ) {
    const type = (this.type = x.type as TimeType);
    this.perSecond = NANOSECONDS.s / NANOSECONDS[type.unit];
    this.seconds = type.kind === 'date' ? x.node : floored(x.node, this.perSecond);
    if (zone !== undefined && !type.zone) {
      const why =
        type.kind === 'date'
          ? 'it is the same day in every zone'
          : `it is a clock time that could mean any instant; ${ZONING_REMEDY}`;
      throw typeError(`${call.name}: a ${String(type)} takes no timeZone, since ${why}`);
    }
    const own = zone ?? type.zone;
    if (own !== undefined) this.place(own);
  }

  /** The day, counted from 1970. */
  get day(): Node {
    const { x, type } = this;
    if (type.kind !== 'date') return this.count(DAY);
    return floored(converted(x.node, 'i64'), NANOSECONDS.day / NANOSECONDS[type.unit]);
  }

  /** How many seconds ago the clocks last showed a multiple of `period`, if they have not been set since. */
  secondsInto(period: number): Node {
    const rest = computed('mod', this.seconds, period);
    return remainder(this.offset ? computed('add', rest, this.offset) : rest, period, -2 * DAY);
  }

  /**
   * How many of the type's units ago the hour or minute began that lasts `period` seconds. If the
   * clocks were set into it from another, it began at that moment.
   */
  unitsInto(period: number): Node {
    const { x, near, seconds, perSecond } = this;
    let past = this.secondsInto(period);
    if (near) {
      const { since, before, after } = near;
      const both = (a: Node, b: Node): Node => test('bit_and', a, b);
      const wasSet = both(test('ge', since, whole(0)), test('lt', since, past));
      const byOldClocks = computed('add', past, computed('sub', before, after));
      const untilSet = computed('sub', byOldClocks, since);
      const wasWithin = both(test('gt', untilSet, whole(0)), test('le', untilSet, whole(period)));
      past = chosen(wasSet, chosen(wasWithin, byOldClocks, since), past);
    }
    if (perSecond === 1n) return past;
    // The start may lie below the least timestamp, but its distance from the time is small.
    return wrapping(
      'sub',
      x.node,
      wrapping('mul', computed('sub', seconds, past), whole(perSecond)),
    );
  }

  /** The whole periods from 1970 to the time on the clocks. */
  private count(period: number): Node {
    const { x, seconds, offset, perSecond } = this;
    if (!offset) return floored(x.node, BigInt(period) * perSecond);
    if (perSecond > 1n) return floored(computed('add', seconds, offset), period);
    // A count of seconds may have no room left for the offset.
    const rest = computed('add', computed('mod', seconds, period), offset);
    return computed('add', computed('div', seconds, period), floored(rest, period));
  }

  private place(given: string | Term): void {
    const { call, x } = this;
    const isNamed = typeof given === 'string';
    // The driver looks a name up, in a turn of the event loop that need not also build the formula.
    const zone = isNamed ? (writtenOffset(given) ?? given) : given.node;
    if (typeof zone === 'number') {
      if (zone !== 0) this.offset = whole(zone);
      return;
    }
    const known = nearByTime.get(x.node) ?? new Map<string | Node, NearTransition>();
    const near = (this.near = known.get(zone) ?? transitionNear(zone, this.seconds));
    nearByTime.set(x.node, known.set(zone, near));
    const offset = offsetOf(near);
    this.offset = isNamed ? offset : inKnownZone(call, offset, given, near.isKnown as Node);
  }
}
