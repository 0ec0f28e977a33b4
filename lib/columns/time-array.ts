// A column of dates, timestamps or durations: counts in an array, and a type that gives their unit.

import { expected } from '../core/arguments';
import {
  publicTimeType,
  timeTypeOf,
  TimeType,
  type TimeKind,
  type TimeTypeName,
} from '../core/time-type';
import { timeFormatter } from '../text/time-format';
import { hostFacts } from './host-arrays';
import { UnscaledArray } from './unscaled-array';

type Counts<K> = K extends 'date' ? Int32Array : BigInt64Array;

/**
 * Elements are read as ISO text, with `at` or by iterating. `column` makes one from text or Dates.
 *
 *     [...new TimeArray(Int32Array.of(20513), 'date')]; // [ '2026-03-01' ]
 */
export class TimeArray<K extends TimeKind = TimeKind> extends UnscaledArray<
  TimeTypeName<K>,
  Counts<K>
> {
  /** Shares the memory of `unscaled`, which counts days or units, from 1970 unless they are durations. */
  constructor(unscaled: Counts<NoInfer<K>>, type: Extract<K, 'date'> | TimeType<K>) {
    const own = timeTypeOf(type);
    if (!own) {
      const types = "'date', timestamp(unit, zone) or duration(unit)";
      throw expected('TimeArray: the type', types, type);
    }
    const what = `TimeArray: the counts of a ${own.kind}`;
    const [element, array] =
      own.unit === 'day' ? ['i32', 'an Int32Array'] : ['i64', 'a BigInt64Array'];
    if (hostFacts(what, unscaled)?.type !== element) throw expected(what, array, unscaled);
    const shown = publicTimeType(own) as TimeTypeName<K>;
    super('TimeArray', { type: own, unscaled }, shown, () => timeFormatter(own));
    // So that `array[0] = '2026-03-01'` throws in strict code, instead of adding a property in silence.
    if (new.target === TimeArray) Object.preventExtensions(this);
  }

  /** A view of the same memory. */
  subarray(start?: number, end?: number): TimeArray<K> {
    return new TimeArray<K>(this.unscaled.subarray(start, end) as never, this.type as never);
  }

  /** A copy. */
  slice(start?: number, end?: number): TimeArray<K> {
    return new TimeArray<K>(this.unscaled.slice(start, end) as never, this.type as never);
  }
}
