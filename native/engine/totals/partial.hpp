// The forms in which a formula's kernels hand partial totals to the host. Each is a few 64-bit
// words, which start as zero and change only by atomic integer operations, so that the order of the
// work-items cannot matter.
#pragma once

#include <cstddef>
#include <cstdint>

namespace safe_sycl::engine {

enum class Partial : std::uint8_t {
  // One word, which counts the rows that are kept, or those of them whose operands are present.
  rows,
  count,
  // Each word is the sum of one 32-bit digit of the terms, lowest first.
  integer_sum,
  integer_dot,
  // The same for floats, where digit k has the weight 2^(lowest_float_digit + 32 k).
  float_total,
  // The greatest order_key, or for min its complement. One of 128 bits has its upper half second.
  min,
  max,
};

// The partial totals of many entries: the first word of each, then the second of each, and so on.
struct PartialTotals {
  const std::uint64_t* data;
  std::size_t words;
  std::size_t stride;
  // Whether a min or a max is held as an i64, whatever its type.
  bool held_as_i64 = false;
  // A float_total leaves out this many of its lowest digits, which no term reaches.
  std::size_t skipped_digits = 0;

  [[nodiscard]] std::uint64_t word(std::size_t entry, std::size_t which) const {
    return data[which * stride + entry];
  }
  [[nodiscard]] std::int64_t digit(std::size_t entry, std::size_t which) const {
    return static_cast<std::int64_t>(word(entry, which));
  }
  // The integer that an entry's digits stand for.
  template <class Wide>
  [[nodiscard]] Wide number(std::size_t entry) const {
    Wide total = 0;
    for (std::size_t k = words; k-- > 0;) total = (total << 32) + digit(entry, k);
    return total;
  }
};

}  // namespace safe_sycl::engine
