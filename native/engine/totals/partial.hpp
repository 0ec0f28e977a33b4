// The forms in which a formula's kernel holds a total. Each is a few 64-bit words, which start as
// zero and change only by atomic integer operations, so that the order of the work-items cannot
// matter.
#pragma once

#include <cstddef>
#include <cstdint>

namespace safe_sycl::engine {

enum class Partial : std::uint8_t {
  // One word, which counts the rows that are kept, or those of them whose operand is present.
  rows,
  count,
  // A number whose digits are signed words, lowest first.
  integer_sum,
  integer_dot,
  // The same, times a power of two that is below every float.
  float_total,
  // The greatest key of the values, where a key is an unsigned number that is larger for a better
  // value. If values can need more than 64 bits, those that do have two more words, and a lock.
  min,
  max,
  // The same for the rows' positions. Two more words hold the value in the best row, which a second
  // pass writes.
  first,
  last,
};

// One total of one group.
struct PartialTotal {
  const std::int64_t* words;
  std::size_t length;
  int lowest_exponent;       // of a float_total
  const std::int64_t* wide;  // the further words of an extreme or an end, if it has any

  template <class Wide>
  [[nodiscard]] Wide number() const {
    Wide total = 0;
    for (std::size_t k = length; k-- > 0;) total = (total << 64) + words[k];
    return total;
  }
};

}  // namespace safe_sycl::engine
