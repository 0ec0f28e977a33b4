// Helpers for the integers of 128 to 512 bits in which exact intermediate results are held.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "types.hpp"

namespace safe_sycl::engine {

using u256 = integer_t<256, false>;
using u512 = integer_t<512, false>;

// Extends or truncates, as a cast between built-in integers does.
template <class To, raw_integer From>
constexpr To resized(From value) {
  if constexpr (is_wide<From> && sizeof(To) > 2 * sizeof(From)) {
    return resized<To>(static_cast<double_width_t<From>>(value));
  } else if constexpr (is_wide<To> && sizeof(From) > 2 * sizeof(To)) {
    return resized<To>(value.low);
  } else {
    return static_cast<To>(value);
  }
}

template <raw_unsigned T>
constexpr int bit_length(T value) {
  return bits_of<T> - leading_zeros(value);
}

inline constexpr auto powers_of_ten = [] {
  std::array<u256, 77> powers{};
  powers[0] = 1;
  for (std::size_t i = 1; i < powers.size(); ++i) {
    powers[i] = (powers[i - 1] << 3) + (powers[i - 1] << 1);
  }
  return powers;
}();

template <class T>
constexpr T power_of_ten(std::int64_t exponent) {
  return resized<T>(powers_of_ten[static_cast<std::size_t>(exponent)]);
}

// A number of bits n, close to the least, for which 10^exponent is at most 2^n.
constexpr int bits_in_power_of_ten(std::int64_t exponent) {
  return static_cast<int>((exponent * 3322 + 999) / 1000);
}

// On a device, a wider division goes a bit at a time: the library's would take seconds to compile.
template <class Unsigned>
constexpr quotient_and_remainder<Unsigned> divide_wide(Unsigned dividend, Unsigned divisor) {
#ifdef __SYCL_DEVICE_ONLY__
  if constexpr (sizeof(Unsigned) > sizeof(raw::u128)) {
    const int steps = bit_length(dividend) - bit_length(divisor);
    Unsigned quotient = 0;
    divisor = divisor << std::max(steps, 0);
#pragma nounroll
    for (int step = 0; step <= steps; ++step, divisor = divisor >> 1) {
      const bool fits = dividend >= divisor;
      if (fits) dividend = dividend - divisor;
      quotient = quotient + quotient + Unsigned{fits ? 1 : 0};
    }
    return {quotient, dividend};
  } else
#endif
    return divide(dividend, divisor);
}

// The number size * 2^exponent. If the division left a remainder, `size` has more than 64 bits and
// its lowest is set, so that rounding it to a float never mistakes it for a tie.
struct ExactQuotient {
  u256 size;
  int exponent;
  bool negative;
};

constexpr ExactQuotient exact_quotient(raw::i256 dividend, raw::u128 divisor) {
  const u256 size = magnitude(dividend);
  const int raised = std::max(leading_zeros(size) - 1, 0);
  const auto [quotient, rest] = divide_wide(size << raised, u256{divisor});
  return {quotient | u256{rest != 0 ? 1 : 0}, -raised, is_negative(dividend)};
}

// The bits of the nearest float, which is infinite if the value is too large.
template <raw_float To>
constexpr unsigned_t<To> nearest_bits(ExactQuotient value) {
  using limits = std::numeric_limits<To>;
  constexpr int lowest = limits::min_exponent - limits::digits;
  const int raised = std::max(limits::digits - bit_length(value.size), 0);
  const u256 size = value.size << raised;
  const int exponent = value.exponent - raised;
  const int drop = std::max(bit_length(size) - limits::digits, lowest - exponent);
  std::uint64_t bits = 0;
  if (size != 0 && drop <= bit_length(size) && drop < bits_of<u256>) {
    const u256 unit = u256{1} << drop;
    const auto whole = static_cast<std::uint64_t>(size >> drop);
    const bool up =
        rules::rounds_away(rounding::half_to_even, false, whole, size & (unit - 1), unit);
    // The leading bit of `whole` adds one to the stored exponent, as a carry from rounding does.
    const auto stored =
        static_cast<std::uint64_t>(std::min(exponent + drop - lowest, 2 * limits::max_exponent));
    bits = std::min<std::uint64_t>((stored << fraction_bits<To>)+whole + (up ? 1 : 0),
                                   infinity_bits<To>);
  }
  return static_cast<unsigned_t<To>>(bits) | (value.negative ? sign_mask<To> : 0);
}

// The float nearest to the quotient.
template <raw_float To>
To nearest_quotient(raw::i256 dividend, raw::u128 divisor) {
#ifndef __SYCL_DEVICE_ONLY__
  // Some devices have no doubles.
  constexpr int digits = std::numeric_limits<To>::digits;
  if (bit_length(magnitude(dividend)) <= digits && bit_length(divisor) <= digits) {
    return static_cast<To>(static_cast<std::int64_t>(dividend)) / static_cast<To>(divisor.low);
  }
#endif
  return std::bit_cast<To>(nearest_bits<To>(exact_quotient(dividend, divisor)));
}

}  // namespace safe_sycl::engine
