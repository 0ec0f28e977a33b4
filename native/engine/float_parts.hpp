// Floats as whole numbers and powers of two, so that exact work on them needs no float arithmetic.
#pragma once

#include <algorithm>
#include <cstdint>

#include "types.hpp"

namespace safe_sycl::engine {

// A finite value is whole * 2^exponent.
struct FloatParts {
  std::int64_t whole;
  int exponent;
  bool finite;
  bool nan;
};

template <raw_float T>
constexpr FloatParts parts_of_bits(unsigned_t<T> bits) {
  constexpr int fraction = fraction_bits<T>;
  constexpr std::uint64_t leading_one = std::uint64_t{1} << fraction;
  const std::uint64_t rest = bits & ~sign_mask<T>;
  const auto stored = static_cast<int>(rest >> fraction);
  const auto size = static_cast<std::int64_t>(rest % leading_one + (stored != 0 ? leading_one : 0));
  return {rest != bits ? -size : size, std::max(stored, 1) - exponent_bias<T> - fraction,
          rest<infinity_bits<T>, rest> infinity_bits<T>};
}

template <raw_float T>
constexpr FloatParts parts_of(T x) {
  return parts_of_bits<T>(bits_in(x));
}

}  // namespace safe_sycl::engine
