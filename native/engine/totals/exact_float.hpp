// A sum of floats that is never rounded until it is read: a fixed-point number wide enough for
// every double and every product of two. The order of addition therefore cannot matter.
#pragma once

#include <array>
#include <cstdint>

#include "../float_parts.hpp"

namespace safe_sycl::engine {

class ExactFloat {
 public:
  // Each term must be finite.
  void add(double term);
  void add_product(double a, double b);
  // Adds whole * 2^exponent.
  void add(raw::i128 whole, int exponent);
  void merge(ExactFloat other);

  // The nearest float to the sum over `divisor`, which is infinite if that is too large.
  template <raw_float To>
  [[nodiscard]] To rounded(std::uint64_t divisor) const;

 private:
  static constexpr int digit_bits = 32;
  static constexpr int lowest = lowest_float_digit;
  // With room for the carries of 2^160 terms.
  static constexpr std::size_t digit_count = float_digits + 5;

  void carry();

  // A 32-bit digit is kept in 64 bits, so that many terms can be added between calls of carry().
  std::array<std::int64_t, digit_count> digits_{};
  std::uint32_t terms_ = 0;
};

}  // namespace safe_sycl::engine
