// Made from native/host/text/values/codes.hpp by `npm run generate`.
// Do not edit.

export const LONGEST_VALUE = 1000;
export const LARGEST_EXPONENT = 1000;
export const SURE_DIGITS = 15;

export const Verdict = {
  value: 0,
  null: 1,
  not_utf8: 2,
  too_long: 3,
  wrong_kind: 4,
  malformed: 5,
  misplaced_separator: 6,
  huge_exponent: 7,
  too_fine: 8,
  above_maximum: 9,
  below_minimum: 10,
  unsafe_number: 11,
  unsure_number: 12,
  becomes_infinite: 13,
  becomes_zero: 14,
  becomes_other: 15,
  no_such_time: 16,
  skipped_time: 17,
  repeated_time: 18,
  inexact_duration: 19,
} as const;

export const Meaning = {
  integer: 0,
  decimal: 1,
  floating: 2,
  condition: 3,
  date: 4,
  timestamp: 5,
  duration: 6,
  string: 7,
} as const;

export const Form = {
  text: 0,
  printed: 1,
  printed_bigint: 2,
  number: 3,
  bigint: 4,
  instant: 5,
  condition: 6,
  missing: 7,
  too_long: 8,
  other: 9,
} as const;

export const DateOrder = {
  none: 0,
  iso_only: 1,
  day_first: 2,
  month_first: 3,
  year_first: 4,
} as const;

export const Word = { filler: 0, before_noon: 13, after_noon: 14 } as const;
