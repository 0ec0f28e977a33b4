// Everything that decides how a column's values are read. lib/text/description.ts asks Intl for the
// facts of locales, currencies and zones, and writes them as a list of numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <safe_numbers/rounding.hpp>
#include <span>
#include <string>
#include <vector>

#include "codes.hpp"

namespace safe_sycl::host::values {

using Rounding = std::optional<safe_numbers::rounding>;

// The type that values are read as.
struct Target {
  Meaning meaning = Meaning::integer;
  std::size_t width = 0;
  int scale = 0;
  // The largest sizes of a positive and of a negative value, unless the type is a float.
  __uint128_t most_positive = 0;
  __uint128_t most_negative = 0;
  // The nanoseconds in a time's unit, and how many of those units a second has.
  std::int64_t unit = 1;
  std::int64_t units_in_second = 0;
  Rounding rounding;
};

// A character that stands for one of ASCII, such as a locale's own digit or a no-break space.
struct Alias {
  char32_t code;
  char usual;
};

struct Notation {
  char point = '.';
  // It is 0 where digits are not grouped.
  char separator = 0;
  // The sizes of groups: 2 and 3 in India's 12,34,567.
  std::size_t inner = 0;
  std::size_t last = 0;

  // Only a number's first group may be short.
  [[nodiscard]] bool may_precede_separator(std::size_t digits, bool follows_one) const {
    return follows_one ? digits == inner : digits >= 1 && digits <= inner;
  }
};

struct Spelling {
  // Its ASCII letters are in lower case.
  std::string text;
  Word word;
};

struct Calendar {
  DateOrder order = DateOrder::none;
  // Some locales write 15.30, which is then read as well as 15:30.
  char time_separator = ':';
  // The longest come first.
  std::vector<Spelling> words;
};

// Times here are seconds from 1970. A zone with a fixed offset has no transitions.
struct Zone {
  struct Transition {
    std::int64_t at;
    std::int32_t before;
    std::int32_t after;
  };

  std::int32_t first_offset = 0;
  // From `cycle_start` on, the transitions repeat every `cycle_length`.
  std::int64_t cycle_start = 0;
  std::int64_t cycle_length = 1;
  std::vector<Transition> transitions;
};

struct Description {
  // Throws a Fault unless the numbers are a whole description.
  explicit Description(std::span<const double> numbers);

  Target target;
  std::vector<Alias> aliases;
  Notation notation;
  // Its separator as the locale writes that, before aliases are replaced.
  std::string written_separator;
  // A few locales have other separators for money, which are tried second.
  std::optional<Notation> money_notation;
  // The currency's code and symbols, longest first.
  std::vector<std::string> currency;
  std::vector<std::string> nulls;
  Calendar calendar;
  Zone zone;
};

}  // namespace safe_sycl::host::values
