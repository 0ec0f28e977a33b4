// Distances, multiples and divisors. Each works on magnitudes, so that MIN needs no special case.
#pragma once

#include <safe_numbers/detail/rules/arithmetic.hpp>
#include <safe_numbers/detail/rules/bits.hpp>

namespace safe_numbers::detail::rules {

struct abs_diff : overflows_only<sub::name> {
  static constexpr bool fails_only_if_signed = true;

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T b) {
    return sub::apply(a < b ? b : a, a < b ? a : b);
  }
};

struct midpoint {
  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T b) {
    if constexpr (sizeof(T) == 1) {
      // With no comparison, which icpx gets wrong for packed signed bytes on NVIDIA cards.
      return {static_cast<T>(a + (b - a) / 2)};
    } else {
      const auto half =
          static_cast<T>(static_cast<unsigned_t<T>>(abs_diff::apply(a, b).value) >> 1);
      return {static_cast<T>(a < b ? a + half : a - half)};
    }
  }
};

// Fails exactly as div does, so all but `apply` is inherited.
struct div_ceil : div {
  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T b) {
    const auto divisor = safe_divisor(a, b);
    const auto quotient = static_cast<T>(a / divisor.value);
    const bool inexact = static_cast<T>(quotient * divisor.value) != a;
    const bool up = both(inexact, is_negative(a) == is_negative(b));
    return {static_cast<T>(quotient + T{up ? T{1} : T{0}}), divisor.failed};
  }
};

// The multiples of b and of -b are the same numbers, so the sign of b does not matter.
struct next_multiple_of {
  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr bool undefined(T /*a*/, T b) {
    return b == 0;
  }

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T b) {
    const auto stride = magnitude(b == 0 ? T{1} : b);
    const auto past = static_cast<unsigned_t<T>>(magnitude(a) % stride);
    const auto gap = static_cast<T>(either(past == 0, is_negative(a)) ? past : stride - past);
    const auto sum = add::apply(a, gap);
    return {sum.value, either(sum.failed, b == 0)};
  }

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr failure explain(T a, T b) {
    return b == 0 ? div::explain(a, b) : out_of_range<T, mul::name>(false);
  }

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr T saturate(T a, T b) {
    return div::saturate(a, b);
  }
};

// Stein's method: every round removes a bit, and nothing is divided.
template <raw_unsigned T>
SAFE_NUMBERS_INLINE constexpr T common_divisor(T a, T b) {
  if (either(a == 0, b == 0)) return static_cast<T>(a | b);
  const int twos = countr_zero::apply(static_cast<T>(a | b)).value;
  a = static_cast<T>(a >> countr_zero::apply(a).value);
  while (b != 0) {
    const auto odd = static_cast<T>(b >> countr_zero::apply(b).value);
    b = abs_diff::apply(a, odd).value;
    a = odd < a ? odd : a;
  }
  return static_cast<T>(a << twos);
}

struct gcd : overflows_only<"gcd"> {
  static constexpr bool fails_only_if_signed = true;

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T b) {
    const auto divisor = static_cast<T>(common_divisor(magnitude(a), magnitude(b)));
    return {divisor, is_negative(divisor)};
  }
};

struct lcm : overflows_only<"lcm"> {
  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T b) {
    const auto share = div::apply(magnitude(a), common_divisor(magnitude(a), magnitude(b)));
    const auto product = mul::apply(share.value, magnitude(b));
    const auto multiple = static_cast<T>(product.value);
    return {multiple, either(product.failed, is_negative(multiple))};
  }
};

}  // namespace safe_numbers::detail::rules
