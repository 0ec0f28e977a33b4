// The grammar of numbers. It gives a number's exact digits, whatever type they are meant for.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "description.hpp"

namespace safe_sycl::host::values {

// The number `digits` times ten to the power of `exponent`.
struct Numeral {
  bool negative = false;
  int exponent = 0;
  // There are no leading or trailing zeros among the digits, so the number zero has none.
  std::size_t count = 0;
  // The spare bytes let an exponent be written after the digits.
  std::array<char, longest_value + 8> room;

  [[nodiscard]] std::string_view digits() const { return {room.data(), count}; }
};

// `text` must be tidy.
Verdict read_numeral(std::string_view text, const Notation& notation,
                     std::span<const std::string> currency, Numeral& numeral);

// The commonest numerals: perhaps a minus, at most 19 digits, and perhaps a point among them.
struct PlainNumeral {
  bool negative;
  // The digits as a whole number, and how many of them follow the point.
  std::uint64_t digits;
  int places;
};

// Fails for any other text, which `read_numeral` then reads or refuses.
inline bool read_plain_numeral(std::string_view text, char point, PlainNumeral& numeral) {
  if (text.empty()) return false;
  const bool negative = text.front() == '-';
  text.remove_prefix(negative ? 1 : 0);
  if (text.empty() || text.size() > 19) return false;
  std::uint64_t digits = 0;
  std::size_t point_end = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const unsigned digit = static_cast<unsigned char>(text[i]) - unsigned{'0'};
    if (digit <= 9) {
      digits = digits * 10 + digit;
    } else if (text[i] == point && point_end == 0 && i != 0) {
      point_end = i + 1;
    } else {
      return false;
    }
  }
  numeral = {negative, digits, point_end == 0 ? 0 : static_cast<int>(text.size() - point_end)};
  return true;
}

}  // namespace safe_sycl::host::values
