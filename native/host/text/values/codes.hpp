// The numbers that TypeScript and the reader of values must agree on. `npm run generate` turns this
// file into lib/text/codes.ts, so each is stated here alone.
#pragma once

#include <cstdint>

namespace safe_sycl::host {

// The limits of one text, in UTF-16 units, and of its exponent.
inline constexpr int longest_value = 1000;
inline constexpr int largest_exponent = 1000;
// Any decimal of this many significant digits prints as itself once it is a double.
inline constexpr int sure_digits = 15;

// What became of one value. lib/text/causes.ts puts each refusal into words.
enum class Verdict : std::uint8_t {
  value,
  null,
  not_utf8,
  too_long,
  // It is a JavaScript value of a kind that the type does not take.
  wrong_kind,
  malformed,
  misplaced_separator,
  huge_exponent,
  // It has digits that are finer than the type's unit, and there is no rounding.
  too_fine,
  above_maximum,
  below_minimum,
  // It is a double that is too large, or has too many digits, to be what someone wrote.
  unsafe_number,
  unsure_number,
  // As a float it would be infinite, or zero, or another whole number.
  becomes_infinite,
  becomes_zero,
  becomes_other,
  no_such_time,
  skipped_time,
  repeated_time,
  // It is a duration with months or years, whose length varies.
  inexact_duration,
};

// What the values of a column mean.
enum class Meaning : std::uint8_t {
  integer,
  decimal,
  floating,
  condition,
  date,
  timestamp,
  duration,
  string,
};

// How a JavaScript value reaches native code: as a text, or as eight bytes beside an empty text.
enum class Form : std::uint8_t {
  text,
  // A program printed the text, so the locale, the currency and the texts for null do not apply.
  printed,
  printed_bigint,
  number,
  bigint,
  // These two are doubles too: the milliseconds of a Date, and 0 or 1.
  instant,
  condition,
  missing,
  too_long,
  other,
};

// The order in which a locale writes a date in numbers.
enum class DateOrder : std::uint8_t {
  // There is no locale.
  none,
  // The locale counts years by another calendar, so only ISO text is read.
  iso_only,
  day_first,
  month_first,
  year_first,
};

// What a word within a date or a time means. The numbers 1 to 12 are the months.
enum class Word : std::uint8_t {
  filler = 0,
  before_noon = 13,
  after_noon = 14,
};

}  // namespace safe_sycl::host
