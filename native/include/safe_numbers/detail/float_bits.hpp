// Floats are classified by their bits: fast-math options fold comparisons with NaN and infinity
// away, and flush-to-zero makes a subnormal compare equal to zero.
#pragma once

#include <bit>
#include <limits>
#include <safe_numbers/detail/raw.hpp>

namespace safe_numbers::detail {

template <raw_float T>
inline constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
template <raw_float T>
inline constexpr unsigned_t<T> sign_mask = unsigned_t<T>{1} << (bits_of<T> - 1);
template <raw_float T>
inline constexpr unsigned_t<T> infinity_bits =
    sign_mask<T> - (unsigned_t<T>{1} << fraction_bits<T>);

template <raw_float T>
SAFE_NUMBERS_INLINE constexpr unsigned_t<T> bits_in(T x) {
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
  static_assert(sizeof(T) == 0,
                "safe_numbers cannot check floats when the compiler assumes that NaN and infinity "
                "never occur: add -fno-finite-math-only, or use -fp-model=precise");
#endif
  return std::bit_cast<unsigned_t<T>>(x);
}

template <raw_float T>
SAFE_NUMBERS_INLINE constexpr unsigned_t<T> magnitude_bits(T x) {
  return bits_in(x) & ~sign_mask<T>;
}

template <raw_float T>
SAFE_NUMBERS_INLINE constexpr bool is_negative(T x) {
  return (bits_in(x) & sign_mask<T>) != 0;
}

template <raw_float T>
SAFE_NUMBERS_INLINE constexpr bool is_zero(T x) {
  return magnitude_bits(x) == 0;
}

template <raw_float T>
SAFE_NUMBERS_INLINE constexpr bool is_finite(T x) {
  return magnitude_bits(x) < infinity_bits<T>;
}

template <raw_float T>
SAFE_NUMBERS_INLINE constexpr bool is_nan(T x) {
  return magnitude_bits(x) > infinity_bits<T>;
}

template <raw_float T>
SAFE_NUMBERS_INLINE constexpr bool is_signalling(T x) {
  return both(is_nan(x), (bits_in(x) >> (fraction_bits<T> - 1) & 1) == 0);
}

template <raw_float T>
inline constexpr int exponent_bias = std::numeric_limits<T>::max_exponent - 1;

template <raw_float T>
SAFE_NUMBERS_INLINE constexpr T with_sign(unsigned_t<T> size, bool negative) {
  return std::bit_cast<T>(negative ? size | sign_mask<T> : size);
}

// A value that orders as x does, with both zeros equal. Meaningless for NaN.
template <raw_number T>
SAFE_NUMBERS_INLINE constexpr auto rank(T x) {
  if constexpr (raw_float<T>) {
    const auto size = static_cast<integer_t<bits_of<T>, true>>(magnitude_bits(x));
    return is_negative(x) ? -size : size;
  } else {
    return x;
  }
}

template <raw_integer T>
SAFE_NUMBERS_INLINE constexpr bool is_nan(T /*x*/) {
  return false;
}

}  // namespace safe_numbers::detail
