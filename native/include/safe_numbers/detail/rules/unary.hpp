// Negation, magnitude, and steps of one.
#pragma once

#include <safe_numbers/detail/rules/arithmetic.hpp>

namespace safe_numbers::detail::rules {

struct neg {
  template <raw_signed T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T x) {
    return {wrapping_negate(x), x == T{min_of<T>}};
  }

  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T x) {
    return {with_sign<T>(magnitude_bits(x), !is_negative(x))};
  }

  // Domain rather than overflow, because programs written for Boost.SafeNumbers catch that.
  template <raw_signed T>
  SAFE_NUMBERS_INLINE static constexpr failure explain(T /*x*/) {
    return {error_kind::domain, text<"Overflow in ", name_of<T>, " unary minus operator">()};
  }

  template <raw_signed T>
  SAFE_NUMBERS_INLINE static constexpr T saturate(T /*x*/) {
    return T{max_of<T>};
  }
};

struct abs : overflows_only<"abs"> {
  static constexpr bool fails_only_if_signed = true;
  using overflows_only::explain;

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T x) {
    const auto size = static_cast<T>(magnitude(x));
    return {size, is_negative(size)};
  }

  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T x) {
    return {with_sign<T>(magnitude_bits(x), false), !is_finite(x)};
  }

  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr failure explain(T x) {
    return not_finite<"abs">(apply(x).value);
  }
};

template <class Step, fixed_text Name>
struct by_one {
  static constexpr auto name = Name;

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T x) {
    return Step::apply(x, T{1});
  }

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr failure explain(T x) {
    return out_of_range<T, Name>(Step::falls_below(x, T{1}));
  }

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr T saturate(T x) {
    return x;
  }
};

struct increment : by_one<add, "increment"> {};
struct decrement : by_one<sub, "decrement"> {};

}  // namespace safe_numbers::detail::rules
