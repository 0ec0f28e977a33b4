// 200_u8, 0xffff'ffff'ffff'ffff'ffff_u128, 1.5_f32. A minus sign is a separate negation, so the
// minimum of a signed type has no literal.
#pragma once

#include <safe_numbers/detail/digits.hpp>
#include <safe_numbers/floats.hpp>
#include <safe_numbers/signed_integers.hpp>
#include <safe_numbers/unsigned_integers.hpp>

namespace safe_numbers {
namespace detail {

template <class T>
struct literal {
  T value;
  bool malformed;
  bool too_large;
};

template <raw_integer T, char... Chars>
consteval literal<T> parse_literal() {
  const char spelling[] = {Chars..., 0};
  const char* next = spelling;
  int base = 10;
  if (next[0] == '0') {
    base = next[1] == 'x' || next[1] == 'X' ? 16 : next[1] == 'b' || next[1] == 'B' ? 2 : 8;
    if (base != 8) next += 2;
  }
  outcome<unsigned_t<T>> size{0};
  for (; *next != 0; ++next) {
    if (*next == '\'') continue;
    if (digit_value(*next) >= base) return {T{0}, true, false};
    size = append_digit(size, digit_value(*next), base);
  }
  const auto result = rules::from_magnitude<T>(size.value, false);
  return {result.value, false, size.failed || result.failed};
}

template <plain_integer T, char... Chars>
SAFE_NUMBERS_INLINE constexpr T integer_literal() {
  constexpr auto parsed = parse_literal<typename T::basis_type, Chars...>();
  if constexpr (parsed.malformed) {
    check(true, {}, [] {
      return failure{error_kind::invalid_argument, text<"Invalid conversion from literal">()};
    });
  } else if constexpr (parsed.too_large) {
    check(true, {}, [] {
      return failure{error_kind::overflow, text<"Overflow detected in literal construction">()};
    });
  }
  return T{parsed.value};
}

// Evaluated by the compiler, because a device has no long double.
template <plain_float T>
consteval T float_literal(long double value) {
  using basis = typename T::basis_type;
  const auto rounded = static_cast<basis>(value);
  if (!is_finite(rounded)) operation_fails_in_a_constant_expression();
  return T{rounded};
}

}  // namespace detail

inline namespace literals {

#define SAFE_NUMBERS_DETAIL_LITERAL(T)               \
  template <char... Chars>                           \
  SAFE_NUMBERS_INLINE constexpr T operator""_##T() { \
    return detail::integer_literal<T, Chars...>();   \
  }

SAFE_NUMBERS_DETAIL_LITERAL(u8)
SAFE_NUMBERS_DETAIL_LITERAL(u16)
SAFE_NUMBERS_DETAIL_LITERAL(u32)
SAFE_NUMBERS_DETAIL_LITERAL(u64)
SAFE_NUMBERS_DETAIL_LITERAL(u128)
SAFE_NUMBERS_DETAIL_LITERAL(i8)
SAFE_NUMBERS_DETAIL_LITERAL(i16)
SAFE_NUMBERS_DETAIL_LITERAL(i32)
SAFE_NUMBERS_DETAIL_LITERAL(i64)
SAFE_NUMBERS_DETAIL_LITERAL(i128)

#undef SAFE_NUMBERS_DETAIL_LITERAL

// Floats refuse to compile under finite math, which must not stop a program that uses only
// integers.
#if !defined(__FINITE_MATH_ONLY__) || !__FINITE_MATH_ONLY__
consteval f32 operator""_f32(long double value) { return detail::float_literal<f32>(value); }
consteval f64 operator""_f64(long double value) { return detail::float_literal<f64>(value); }
#endif

}  // namespace literals
}  // namespace safe_numbers
