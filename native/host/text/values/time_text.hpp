// The grammars of dates, timestamps and durations. They give what the text says, in no unit or
// zone.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "cursor.hpp"
#include "description.hpp"
#include "numbers.hpp"

namespace safe_sycl::host::values {

inline constexpr std::int64_t nanoseconds_in_second = 1'000'000'000;
inline constexpr std::int64_t seconds_in_day = 86'400;

// A part of a second. Digits past the ninth matter only to rounding.
struct Fraction {
  std::uint32_t nanoseconds = 0;
  Lost lost = Lost::nothing;

  // Quarters of a nanosecond are fine enough to keep what rounding needs, through sums too.
  [[nodiscard]] std::int64_t quarters() const {
    return std::int64_t{nanoseconds} * 4 + static_cast<int>(lost);
  }
};

// Takes a point or a comma with its digits, if they come next.
[[gnu::always_inline]] inline bool take_fraction(Cursor& in, Fraction& fraction) {
  Cursor ahead = in;
  if (!ahead.take('.') && !ahead.take(',')) return false;
  std::uint32_t first = 0;
  std::size_t places = 0;
  for (; places < 9 && is_digit(ahead.peek()); ++places) first = first * 10 + ahead.take_digit();
  if (places == 0) return false;
  fraction.nanoseconds = first * static_cast<std::uint32_t>(powers_of_ten[9 - places]);
  if (is_digit(ahead.peek())) fraction.lost = lost_with(ahead.take_digits());
  in = ahead;
  return true;
}

// A date and a time of day as they are written, which need not exist.
struct WrittenTime {
  // The year before 1 is 0.
  std::int64_t year = 0;
  int month = 0;
  int day = 0;
  bool has_clock = false;
  int hour = 0;
  int minute = 0;
  int second = 0;
  Fraction fraction;
  // In seconds ahead of UTC.
  std::optional<int> offset;
};

// Takes Z, or an offset such as +01, +0530, +05:30 or +05:53:28, if one comes next. It fails for an
// offset that is broken.
[[gnu::always_inline]] inline bool take_offset(Cursor& in, WrittenTime& time) {
  if (in.take('Z') || in.take('z')) {
    time.offset = 0;
    return true;
  }
  const int sign = in.take_sign();
  if (sign == 0) return true;
  const std::string_view digits = in.take_digits();
  if (digits.size() != 2 && digits.size() != 4) return false;
  const int hours = value_of<int>(digits.substr(0, 2));
  int minutes = value_of<int>(digits.substr(2));
  int seconds = 0;
  if (digits.size() == 2 && in.take(':')) {
    if (!in.take_number(2, 2, minutes)) return false;
    if (in.take(':') && !in.take_number(2, 2, seconds)) return false;
  }
  time.offset = sign * (hours * 3600 + minutes * 60 + seconds);
  return hours < 24 && minutes < 60 && seconds < 60;
}

// The text of these two must be tidy. A duration is given in quarters of a nanosecond.
Verdict read_time(std::string_view text, const Calendar& calendar, WrittenTime& time);
Verdict read_duration(std::string_view text, __int128_t& quarters);

}  // namespace safe_sycl::host::values
