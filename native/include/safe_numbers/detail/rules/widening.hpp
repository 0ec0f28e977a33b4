// Operations that go through the integer of twice the width.
#pragma once

#include <safe_numbers/detail/rules/round.hpp>

namespace safe_numbers::detail::rules {

struct widening_add {
  template <raw_integer T>
    requires(bits_of<T> <= 64)
  SAFE_NUMBERS_INLINE static constexpr outcome<double_width_t<T>> apply(T a, T b) {
    using whole = double_width_t<T>;
    return {static_cast<whole>(static_cast<whole>(a) + static_cast<whole>(b))};
  }
};

struct widening_mul {
  template <raw_integer T>
    requires(bits_of<T> <= 64)
  SAFE_NUMBERS_INLINE static constexpr outcome<double_width_t<T>> apply(T a, T b) {
    return {multiply_whole(a, b)};
  }
};

// a * b / c, rounded once. Only the final result has to fit.
struct mul_div {
  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr bool undefined(T /*a*/, T /*b*/, T c, rounding /*mode*/) {
    return c == 0;
  }

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr bool signs_differ(T a, T b, T c) {
    return is_negative(static_cast<T>(a ^ b ^ c));
  }

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T b, T c, rounding mode) {
    using size = unsigned_t<T>;
    using whole = double_width_t<size>;
    const size divisor = magnitude(c == 0 ? T{1} : c);
    const whole product = multiply_whole(magnitude(a), magnitude(b));
    const auto quotient = static_cast<whole>(product / static_cast<whole>(divisor));
    const auto rest = static_cast<size>(static_cast<modular_t<T>>(product) -
                                        static_cast<modular_t<T>>(quotient) * divisor);
    const bool negative = signs_differ(a, b, c);
    const bool away = rounds_away(mode, negative, quotient, rest, divisor);
    const auto result =
        from_magnitude<T>(static_cast<whole>(quotient + (away ? whole{1} : whole{0})), negative);
    return {result.value, either(result.failed, c == 0)};
  }

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr failure explain(T a, T b, T c, rounding /*mode*/) {
    if (c != 0) return out_of_range<T, "mul_div">(signs_differ(a, b, c));
    return {error_kind::divide_by_zero, text<"Division by zero in ", name_of<T>, " mul_div">()};
  }

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr T saturate(T a, T b, T c, rounding /*mode*/) {
    return nearest_limit<T>(signs_differ(a, b, c));
  }
};

}  // namespace safe_numbers::detail::rules
