// The grammar of numbers. It gives a number's exact digits, whatever type they are meant for.
#pragma once

#include <array>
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

}  // namespace safe_sycl::host::values
