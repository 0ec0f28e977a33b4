// A sum of floats that is never rounded until it is read: a fixed-point number wide enough for
// every double and every product of two. The order of addition therefore cannot matter.
#pragma once

#include <array>
#include <cstdint>

#include "../float_parts.hpp"
#include "../wide_integers.hpp"

namespace safe_sycl::engine {

class ExactFloat {
 public:
  // Each term must be finite.
  void add(double term) {
    const FloatParts parts = parts_of(term);
    add(parts.whole, parts.exponent);
  }

  void add_product(double a, double b) {
    const FloatParts x = parts_of(a);
    const FloatParts y = parts_of(b);
    add(multiply_whole(x.whole, y.whole), x.exponent + y.exponent);
  }

  // Adds whole * 2^exponent.
  void add(raw::i128 whole, int exponent) {
    const auto place = static_cast<std::size_t>(exponent - lowest);
    const raw::u128 size = magnitude(whole);
    const std::int64_t sign = is_negative(whole) ? -1 : 1;
    std::size_t digit = place / digit_bits;
    for (const std::uint64_t piece : {lower_half(size.low), upper_half(size.low),
                                      lower_half(size.upper()), upper_half(size.upper())}) {
      const std::uint64_t shifted = piece << place % digit_bits;
      digits_[digit] += sign * static_cast<std::int64_t>(lower_half(shifted));
      digits_[++digit] += sign * static_cast<std::int64_t>(upper_half(shifted));
    }
    if (++terms_ == std::uint32_t{1} << 28) carry();
  }

  void merge(ExactFloat other) {
    other.carry();
    for (std::size_t i = 0; i < digit_count; ++i) digits_[i] += other.digits_[i];
    carry();
  }

  // The nearest float to the sum over `divisor`, which is infinite if that is too large.
  template <raw_float To>
  [[nodiscard]] SAFE_NUMBERS_INLINE To rounded(std::uint64_t divisor) const {
    return std::bit_cast<To>(nearest_bits<To>(ExactFloat(*this).quotient(divisor)));
  }

 private:
  static constexpr int digit_bits = 32;
  // It is below the least product of two doubles.
  static constexpr int lowest = -2176;
  // With room for the carries of 2^160 terms.
  static constexpr std::size_t digit_count = (1024 - lowest) / digit_bits + 6;

  // Brings each digit into the range 0 to 2^32 - 1, except the highest, which holds the sign.
  [[gnu::noinline]] void carry() {
    for (std::size_t i = 0; i + 1 < digit_count; ++i) {
      digits_[i + 1] += digits_[i] >> digit_bits;
      digits_[i] &= 0xffffffff;
    }
    terms_ = 0;
  }

  // Leaves the sum's magnitude in its place.
  [[gnu::noinline]] ExactQuotient quotient(std::uint64_t divisor) {
    carry();
    const bool negative = digits_.back() < 0;
    if (negative) {
      for (std::int64_t& digit : digits_) digit = -digit;
      carry();
    }
    // The leading digits are enough for more than 64 bits of the quotient.
    u256 leading = 0;
    std::size_t left = digit_count;
    while (left > 0 && digits_[left - 1] == 0) --left;
    for (int taken = 0; taken < 6 && left > 0; ++taken) {
      leading = leading << digit_bits | u256{digits_[--left]};
    }
    const auto [whole, rest] = divide_wide(leading, u256{divisor});
    bool inexact = rest != 0;
    for (std::size_t i = 0; i < left; ++i) inexact |= digits_[i] != 0;
    return {whole | u256{inexact ? 1 : 0}, lowest + digit_bits * static_cast<int>(left), negative};
  }

  // A 32-bit digit is kept in 64 bits, so that many terms can be added between calls of carry().
  std::array<std::int64_t, digit_count> digits_{};
  std::uint32_t terms_ = 0;
};

}  // namespace safe_sycl::engine
