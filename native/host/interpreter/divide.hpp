// a * b / c for values that fit 64 bits, with vector instructions. No processor has a vector
// integer division, so the quotient is found in floating point, and for longer values corrected by
// its remainder.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "tile.hpp"

namespace safe_sycl::host {

inline constexpr int short_bits = 50;

struct Division {
  const std::int64_t* a;
  const std::int64_t* b;
  const std::int64_t* c;
  bool uniform;  // `b` and `c` are each one value, for every row
  rounding mode;
  bool is_short;  // `c` and every product of `a` and `b` are within 2^short_bits
};

struct Quotients {
  int bits;
  bool exact;
};

// Gives nothing if a divisor is zero or a quotient is too large to estimate, which is about 2^49.
std::optional<Quotients> divide_small(const Division& division, std::size_t rows,
                                      std::int64_t* result);

enum class Part : std::uint8_t { quotient, floored_quotient, remainder };

// A quicker division by one positive `divisor`, whose remainder has the sign of `a`. It returns
// false if that or any of `a` is beyond short_bits, and `result` is then not valid.
bool divide_by_constant(const std::int64_t* a, std::int64_t divisor, Part part, std::size_t rows,
                        std::int64_t* result);

}  // namespace safe_sycl::host
