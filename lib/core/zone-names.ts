// The names of time zones. One zone has many, such as UTC, Etc/UTC and +00:00.

import { rangeError, shown } from './arguments';

/** A fixed offset, in seconds ahead of UTC, or the name by which Intl knows a zone. */
export type Zone = number | string;

const UTC = /^(?:(?:Etc\/)?(?:UTC|UCT|Universal|Zulu|Greenwich|GMT(?:[+-]?0)?)|Z)$/i;
const OFFSET = /^([+-])([01]\d|2[0-3])(?::?([0-5]\d))?$/;
/** These names have the sign of POSIX, so Etc/GMT+7 is seven hours behind UTC. */
const POSIX_OFFSET = /^Etc\/GMT([+-]\d+)$/;
/** Intl also takes abbreviations that IANA does not, and guesses at them: its BST is Bangladesh. */
const ABBREVIATION = /^(?!CET|EET|EST|HST|MET|MST|PRC|ROC|ROK|WET)[a-z]{3}$/i;

/** Intl is slow to refuse a name, so a column of ids that is mistaken for zones should not reach it. */
const POSSIBLE_NAME = /^(?!(?:\D*\d){3})[a-z][\w/+-]{1,63}$/i;

/** Intl prints a whole date unless it is asked for some field, and the weekday costs least. */
const FIELDS = { weekday: 'narrow', timeZoneName: 'longOffset' } as const;

const formatsByZone = new Map<string, Intl.DateTimeFormat>();
const zonesByName = new Map<string, Zone>();

/** Undefined unless the name is an offset or one of UTC's. It does not start Intl, which is slow. */
export function writtenOffset(name: string): number | undefined {
  if (UTC.test(name)) return 0;
  const [, sign, hours, minutes = '0'] = OFFSET.exec(name) ?? [];
  return sign ? Number(sign + hours) * 3600 + Number(sign + minutes) * 60 : undefined;
}

function resolve(name: string): Zone | undefined {
  if (ABBREVIATION.test(name) || !POSSIBLE_NAME.test(name)) return undefined;
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone: name, ...FIELDS });
    const { timeZone } = format.resolvedOptions();
    formatsByZone.set(timeZone, format);
    const behind = POSIX_OFFSET.exec(timeZone);
    return behind ? Number(behind[1]) * -3600 : timeZone;
  } catch {
    return undefined;
  }
}

/** All the names of a zone give the same value. It is undefined if the name is not known. */
export function zoneNamed(name: string): Zone | undefined {
  const key = name.toLowerCase();
  const zone = zonesByName.get(key) ?? writtenOffset(name) ?? resolve(name);
  if (zone !== undefined) zonesByName.set(key, zone);
  return zone;
}

/** Prints a time's weekday and offset, as in `T, GMT+01:00`. `zone` is one that `zoneNamed` has given. */
export const formatOf = (zone: string): Intl.DateTimeFormat =>
  formatsByZone.get(zone) as Intl.DateTimeFormat;

export function toZone(where: string, name: string): Zone {
  const zone = zoneNamed(name);
  if (zone !== undefined) return zone;
  throw rangeError(
    `${where}: the time zone ${shown(name)} is not known to this Node's Intl; ` +
      "give an IANA name, such as 'Europe/Paris', or an offset, such as '+01:00'",
  );
}

/** Whether two types' zones have one meaning. A type with no zone matches only another with none. */
export function sameZone(a: string | undefined, b: string | undefined): boolean {
  if (a === b) return true;
  if (a === undefined || b === undefined) return false;
  const zone = zoneNamed(a);
  return zone !== undefined && zone === zoneNamed(b);
}
