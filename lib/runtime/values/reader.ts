// How the values of one column are read: what native code is told, and the words for its verdicts.

import { isTime } from '../../core/value-types';
import { calendarOf, ISO_CALENDAR } from '../../text/date-notation';
import { causeOf } from '../../text/causes';
import { describe, type Reading } from '../../text/description';
import type { ReadSettings, ReadType } from '../../text/reading';

export class ValueReader {
  /** What a ValueReader in native code is made from. */
  readonly description: Float64Array;
  private readonly reading: Reading;

  constructor(
    where: string,
    readonly type: ReadType,
    settings: ReadSettings,
  ) {
    const hasDates = isTime(type) && type.kind !== 'duration';
    const calendar = hasDates ? calendarOf(where, settings.notation) : ISO_CALENDAR;
    this.reading = { ...settings, type, calendar };
    this.description = describe(where, this.reading);
  }

  /** Says why a JavaScript value or a field's text got its verdict, as in 'it is blank'. */
  why(verdict: number, value: unknown): string {
    return causeOf(verdict, value, this.reading);
  }
}

const readers = new WeakMap<ReadSettings, Map<ReadType, ValueReader>>();

/** The first reader for a named zone asks Intl for all its transitions, unless `learnZone` has. */
export function valueReader(where: string, type: ReadType, settings: ReadSettings): ValueReader {
  let byType = readers.get(settings);
  if (!byType) readers.set(settings, (byType = new Map<ReadType, ValueReader>()));
  let reader = byType.get(type);
  if (!reader) byType.set(type, (reader = new ValueReader(where, type, settings)));
  return reader;
}
