// The float predicates of <cmath>, from the bits alone, so that no compiler option changes them.
#pragma once

#include <cstdint>
#include <safe_numbers/detail/rules/rule.hpp>

namespace safe_numbers::detail::rules {

// The FP_ macros differ between C libraries, so the classes have numbers of their own.
struct fpclassify {
  enum : std::int32_t { nan, infinite, zero, subnormal, normal };

  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr outcome<std::int32_t> apply(T x) {
    const bool tiny = magnitude_bits(x) >> fraction_bits<T> == 0;
    return {is_nan(x)       ? nan
            : !is_finite(x) ? infinite
            : is_zero(x)    ? zero
            : tiny          ? subnormal
                            : normal};
  }
};

template <std::int32_t Class>
struct is_of_class {
  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr outcome<bool> apply(T x) {
    return {fpclassify::apply(x).value == Class};
  }
};

struct isnan : is_of_class<fpclassify::nan> {};
struct isinf : is_of_class<fpclassify::infinite> {};
struct isnormal : is_of_class<fpclassify::normal> {};

struct isfinite {
  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr outcome<bool> apply(T x) {
    return {is_finite(x)};
  }
};

struct signbit {
  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr outcome<bool> apply(T x) {
    return {is_negative(x)};
  }
};

struct isunordered {
  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr outcome<bool> apply(T a, T b) {
    return {either(is_nan(a), is_nan(b))};
  }
};

// True for the orders that are named, and never for a NaN.
template <bool Less, bool Equal, bool Greater>
struct ordered {
  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr outcome<bool> apply(T a, T b) {
    const bool accepted = rank(a) < rank(b) ? Less : rank(a) == rank(b) ? Equal : Greater;
    return {both(accepted, !isunordered::apply(a, b).value)};
  }
};

struct isless : ordered<true, false, false> {};
struct islessequal : ordered<true, true, false> {};
struct isgreater : ordered<false, false, true> {};
struct isgreaterequal : ordered<false, true, true> {};
struct islessgreater : ordered<true, false, true> {};

}  // namespace safe_numbers::detail::rules
