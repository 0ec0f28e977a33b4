// Where a result that lies between two integers goes.
#pragma once

#include <cstdint>

namespace safe_numbers {

// Built kernel packs take these numbers: add at the end, never renumber.
enum class rounding : std::uint8_t {
  toward_zero,
  floor,
  ceiling,
  half_away_from_zero,
  half_to_even,
  away_from_zero,
  half_toward_zero,
};

}  // namespace safe_numbers
