// Conversions from one type of time to another. Each gives an i128 count of the new type's unit,
// which `cast` then narrows.

import { typeError } from '../../core/arguments';
import { KIND } from '../../core/failures';
import type { Rounding } from '../../core/operations';
import type { TimeType, TimeUnit } from '../../core/value-types';
import { sameZone, toZone } from '../../core/zone-names';
import { after, converted, Node, test, type Invocation, type Term } from '../terms';
import { countOf, finer, mixesZoning, ZONING_REMEDY } from './time';
import { clockAt, computed, instantAt, inUnit } from './time-zones';
import { castWords } from './wording';

/** An i128 count of `unit` as a `to`. A date in milliseconds is still a whole number of days. */
export function roundedTo(
  call: Invocation,
  x: Term,
  [count, unit]: [Node, TimeUnit],
  to: TimeType,
  rounding?: Rounding,
): Node {
  const whole = to.kind === 'date' ? 'day' : to.unit;
  const blame = call.blame([x], castWords(x.type, to));
  return inUnit(inUnit(count, unit, whole, rounding, blame), whole, to.unit);
}

/** The date that the clocks of the timestamp's zone show. A half rounds at noon on those clocks. */
function dateInZone(call: Invocation, x: Term, to: TimeType, rounding?: Rounding): Node {
  const { unit, zone: name } = x.type as TimeType;
  const zone = toZone(call.name, name as string);
  const instant = converted(x.node, 'i128');
  const clock = clockAt(zone, instant, unit);
  const day = inUnit(clock, unit, 'day', 'floor');
  if (rounding === 'floor') return inUnit(day, 'day', to.unit);

  // The clocks do not tell whether a day is just starting, since they may skip or repeat midnight.
  const midnight = inUnit(day, 'day', unit);
  const startsDay = test('eq', instant, instantAt(zone, midnight, unit));
  if (!rounding) {
    const blame = call.blame([x], (_, shown) => castWords(x.type, to)(KIND.domain, shown));
    const checked = new Node('ensure', x.node.type, { a: x.node, b: startsDay, blame });
    return after(checked, inUnit(day, 'day', to.unit));
  }
  const pastMidnight = computed('greatest', clock, computed('add', midnight, 1));
  const time = new Node('choose', 'i128', { a: startsDay, b: midnight, c: pastMidnight });
  return roundedTo(call, x, [time, unit], to, rounding);
}

export function amongTimes(call: Invocation, x: Term, to: TimeType, rounding?: Rounding): Node {
  const from = x.type as TimeType;
  // Some systems keep the count in such a cast, and others the clock time. In UTC the two agree.
  if (mixesZoning(from, to) && !sameZone(from.zone ?? to.zone, 'UTC')) {
    throw typeError(
      `${call.name}: there is no conversion from ${String(from)} to ${String(to)}, ` +
        `since only one has a time zone; to change the unit, name the zone in both; ${ZONING_REMEDY}`,
    );
  }
  if (from.zone && to.kind === 'date') return dateInZone(call, x, to, rounding);
  const unit = to.zone ? finer(from.unit, 's') : from.unit;
  return roundedTo(call, x, [countOf(call, x, unit, to.zone), unit], to, rounding);
}
