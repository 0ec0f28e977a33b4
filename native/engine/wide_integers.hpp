// What exact intermediates need of the integers from 128 to 512 bits.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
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

// 10^exponent is at most 2 to the power of this.
constexpr int bits_in_power_of_ten(std::int64_t exponent) {
  return static_cast<int>((exponent * 3322 + 999) / 1000);
}

// The float nearest to size * 2^exponent. If that value is not exact, `size` must have more than 64
// bits and be odd, so that it is never taken for a tie.
template <raw_float To>
To nearest_float(u256 size, int exponent, bool negative) {
  using limits = std::numeric_limits<To>;
  const int surplus = bit_length(size) - limits::digits;
  const int drop = std::max({surplus, limits::min_exponent - limits::digits - exponent, 0});
  To value = 0;
  if (drop <= bit_length(size) && drop < bits_of<u256>) {
    const u256 unit = u256{1} << drop;
    const auto whole = static_cast<std::uint64_t>(size >> drop);
    const bool up =
        rules::rounds_away(rounding::half_to_even, false, whole, size & (unit - 1), unit);
    value = std::ldexp(static_cast<To>(whole + (up ? 1 : 0)), exponent + drop);
  }
  return negative ? -value : value;
}

// The float nearest to the quotient.
template <raw_float To>
To nearest_quotient(raw::i256 dividend, raw::u128 divisor) {
  const u256 size = magnitude(dividend);
  constexpr int digits = std::numeric_limits<To>::digits;
  if (bit_length(size) <= digits && bit_length(divisor) <= digits) {
    return static_cast<To>(static_cast<std::int64_t>(dividend)) / static_cast<To>(divisor.low);
  }
  if (size == 0) return 0;
  const int raised = std::max(leading_zeros(size) - 1, 0);
  const auto [quotient, rest] = divide(size << raised, u256{divisor});
  return nearest_float<To>(quotient | u256{rest != 0 ? 1 : 0}, -raised, is_negative(dividend));
}

}  // namespace safe_sycl::engine
