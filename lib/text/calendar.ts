// The Gregorian calendar, extended to all years. A day is counted from 1 January 1970.

/** The calendar, weekdays included, repeats after this many days, which are 400 years. */
export const DAYS_IN_CYCLE = 146_097;

/** 1 March of the year 0. Years that start in March end with the leap day, which simplifies them. */
const FIRST_MARCH = -719_468;

export interface CalendarDate {
  year: number;
  /** From 1 to 12. */
  month: number;
  day: number;
}

export function dateOfDay(days: number): CalendarDate {
  const cycles = Math.floor((days - FIRST_MARCH) / DAYS_IN_CYCLE);
  const inCycle = (days - FIRST_MARCH - cycles * DAYS_IN_CYCLE) | 0;
  // In quarters of a day, each century has the same length, and so has each year within a century.
  const centuries = ((4 * inCycle + 3) / DAYS_IN_CYCLE) | 0;
  const quarters = ((4 * inCycle + 3) % DAYS_IN_CYCLE) | 3;
  const years = (quarters / 1461) | 0;
  const inYear = (quarters % 1461) >> 2;
  // From March on, every five months have 153 days.
  const months = ((5 * inYear + 2) / 153) | 0;
  const isNextYear = months >= 10;
  return {
    year: cycles * 400 + centuries * 100 + years + Number(isNextYear),
    month: isNextYear ? months - 9 : months + 3,
    day: inYear - (((153 * months + 2) / 5) | 0) + 1,
  };
}

export const isLeapYear = (year: number): boolean =>
  year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);

export const monthLengths = (isLeap: boolean): number[] => [
  31,
  isLeap ? 29 : 28,
  31,
  30,
  31,
  30,
  31,
  31,
  30,
  31,
  30,
  31,
];
