// << >> & | ^ ~ on unsigned integers. A shift count has the type of the value, so it can be huge.
#pragma once

#include <safe_numbers/detail/rules/rule.hpp>

namespace safe_numbers::detail::rules {

template <raw_unsigned T>
SAFE_NUMBERS_INLINE constexpr int count_mod_width(T count) {
  return static_cast<int>(static_cast<unsigned>(count) % unsigned{bits_of<T>});
}

struct shl {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr T fallback(T a, T count) {
    return static_cast<T>(static_cast<modular_t<T>>(a) << count_mod_width(count));
  }

  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T count) {
    const bool too_far = count >= T{bits_of<T>};
    const T shifted = fallback(a, count);
    return {too_far ? T{0} : shifted, either(too_far, shifted >> count_mod_width(count) != a)};
  }

  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr failure explain(T /*a*/, T /*count*/) {
    return {error_kind::overflow, text<"Left shift past the end of ", name_of<T>, " type width">()};
  }

  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr T saturate(T a, T /*count*/) {
    return a == 0 ? T{0} : T{max_of<T>};
  }
};

struct shr {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr T fallback(T a, T count) {
    return static_cast<T>(a >> count_mod_width(count));
  }

  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T count) {
    const bool too_far = count >= T{bits_of<T>};
    const T shifted = fallback(a, count);
    return {too_far ? T{0} : shifted, too_far};
  }

  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr failure explain(T /*a*/, T /*count*/) {
    return {error_kind::overflow,
            text<"Right shift past the end of ", name_of<T>, " type width">()};
  }

  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr T saturate(T /*a*/, T /*count*/) {
    return T{0};
  }
};

struct bit_and {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T b) {
    return {static_cast<T>(a & b)};
  }
};

struct bit_or {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T b) {
    return {static_cast<T>(a | b)};
  }
};

struct bit_xor {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T b) {
    return {static_cast<T>(a ^ b)};
  }
};

struct bit_not {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T x) {
    return {static_cast<T>(~x)};
  }
};

}  // namespace safe_numbers::detail::rules
