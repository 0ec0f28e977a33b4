// 200_u8, 0xffff'ffff'ffff'ffff'ffff_u128, 1.5_f32. A minus sign is a separate negation, so the
// minimum of a signed type has no literal.
#pragma once

#include <safe_numbers/detail/digits.hpp>
#include <safe_numbers/detail/float_text.hpp>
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
inline constexpr bool is_valid_literal = [] {
  constexpr auto parsed = parse_literal<typename T::basis_type, Chars...>();
  return !parsed.malformed && !parsed.too_large;
}();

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

// The digits after "0x". Keeping 60 bits or more, and a last one for all the rest, leaves the only
// rounding to the caller's cast.
consteval long double hexadecimal_value(const char* next) {
  std::uint64_t bits = 0;
  int scale = 0;
  for (bool fraction = false; *next != 'p' && *next != 'P'; ++next) {
    const bool room = bits >> 60 == 0;
    const auto digit = static_cast<std::uint64_t>(digit_value(*next));
    if (*next == '.') {
      fraction = true;
      continue;
    }
    bits = room ? bits << 4 | digit : bits | (digit != 0 ? 1 : 0);
    scale += (room ? 0 : 4) - (fraction ? 4 : 0);
  }
  const int sign = *++next == '-' ? -1 : 1;
  int exponent = 0;
  for (next += *next == '-' || *next == '+' ? 1 : 0; *next != 0; ++next) {
    exponent = exponent * 10 + digit_value(*next);
  }
  auto value = static_cast<long double>(bits);
  for (scale += sign * exponent; scale != 0; scale += scale < 0 ? 1 : -1)
    value *= scale < 0 ? 0.5L : 2;
  return value;
}

// Read from its characters, since a long double would already have been rounded once.
template <plain_float T, char... Chars>
consteval T float_literal() {
  char spelling[sizeof...(Chars) + 1] = {};
  char* end = spelling;
  ((Chars != '\'' ? void(*end++ = Chars) : void()), ...);
  const bool hexadecimal = ((Chars == 'x' || Chars == 'X') || ...);
  const bool is_float = hexadecimal ? ((Chars == 'p' || Chars == 'P') || ...)
                                    : ((Chars == '.' || Chars == 'e' || Chars == 'E') || ...);
  if (!is_float) operation_fails_in_a_constant_expression();

  typename T::basis_type value{};
  if (hexadecimal) {
    value = static_cast<decltype(value)>(hexadecimal_value(spelling + 2));
  } else if (read_float(spelling, end, value, std::chars_format::general).ec != std::errc{}) {
    operation_fails_in_a_constant_expression();
  }
  if (!is_finite(value)) operation_fails_in_a_constant_expression();
  return T{value};
}

}  // namespace detail

inline namespace literals {

#define SAFE_NUMBERS_DETAIL_LITERAL(T)                       \
  template <char... Chars>                                   \
  SAFE_NUMBERS_INLINE constexpr T operator""_##T() noexcept( \
      detail::is_valid_literal<T, Chars...>) {               \
    return detail::integer_literal<T, Chars...>();           \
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
template <char... Chars>
consteval f32 operator""_f32() noexcept {
  return detail::float_literal<f32, Chars...>();
}
template <char... Chars>
consteval f64 operator""_f64() noexcept {
  return detail::float_literal<f64, Chars...>();
}
#endif

}  // namespace literals
}  // namespace safe_numbers
