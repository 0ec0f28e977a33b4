// The scalar rules that programs need and that the C++ library does not have.
#pragma once

#include <cstdint>
#include <type_traits>

#include "types.hpp"

namespace safe_numbers::detail::rules {

// For operations that only copy, or only check their bounds.
struct identity {
  template <raw_number T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T x) {
    return {x};
  }
};

template <raw_number T>
SAFE_NUMBERS_INLINE constexpr bool is_less(T a, T b) {
#ifdef __NVPTX__
  // icpx compares packed signed bytes as unsigned ones, so they are made unsigned first.
  if constexpr (std::is_same_v<T, std::int8_t>) {
    const int difference = a - b;
    int sign = 0;
    asm("shr.u32 %0, %1, 31;" : "=r"(sign) : "r"(difference));
    return sign != 0;
  }
#endif
  if constexpr (bits_of<T> == 128) {
    // Compares by the sign of a subtraction, because a branch on the data would often mispredict.
    const T difference = a - b;
    const std::uint64_t other = is_signed<T> ? a.upper() : b.upper();
    const std::uint64_t differ = a.upper() ^ b.upper();
    return ((differ & other) | (~differ & difference.upper())) >> 63 != 0;
  }
  return a < b;
}

// The parameters say which orders of a and b give true. With a NaN, only "not equal" is true.
template <bool Less, bool Equal, bool Greater>
struct comparison {
  template <raw_number T>
  SAFE_NUMBERS_INLINE static constexpr outcome<bool> apply(T a, T b) {
    if constexpr (Less == Greater) {
      return {(a == b) == Equal};
    } else if constexpr (raw_float<T>) {
      return {Less ? (Equal ? a <= b : a < b) : (Equal ? a >= b : a > b)};
    } else {
      return {(Less != Equal ? is_less(a, b) : is_less(b, a)) != Equal};
    }
  }
};

struct eq : comparison<false, true, false> {};
struct ne : comparison<true, false, true> {};
struct lt : comparison<true, false, false> {};
struct le : comparison<true, true, false> {};
struct gt : comparison<false, false, true> {};
struct ge : comparison<false, true, true> {};

// As for the totals min and max, -0 is below 0 and a NaN fails.
template <bool Largest>
struct one_of_two {
  template <raw_number T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T b) {
    if constexpr (raw_float<T>) {
      return {(Largest ? fmax::ieee(a, b) : fmin::ieee(a, b)), either(is_nan(a), is_nan(b))};
    } else {
      return {(a < b) != Largest ? a : b};
    }
  }

  template <raw_float T>
  static constexpr failure explain(T /*a*/, T /*b*/) {
    return unordered<T>();
  }
};

struct least : one_of_two<false> {};
struct greatest : one_of_two<true> {};

}  // namespace safe_numbers::detail::rules
