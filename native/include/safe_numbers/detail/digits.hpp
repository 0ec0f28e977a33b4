// Integers as text. The standard functions are not constexpr, stop at 64 bits and miss on devices.
#pragma once

#include <charconv>
#include <safe_numbers/detail/rules/arithmetic.hpp>
#include <safe_numbers/detail/rules/round.hpp>
#include <system_error>

namespace safe_numbers::detail {

inline constexpr int largest_base = 36;

// At least largest_base for what is not a digit.
constexpr int digit_value(char c) {
  if (c >= '0' && c <= '9') return c - '0';
  if (c >= 'a' && c <= 'z') return c - 'a' + 10;
  if (c >= 'A' && c <= 'Z') return c - 'A' + 10;
  return largest_base;
}

template <raw_unsigned T>
constexpr outcome<T> append_digit(outcome<T> so_far, int digit, int base) {
  const auto shifted = rules::mul::apply(so_far.value, static_cast<T>(base));
  const auto sum = rules::add::apply(shifted.value, static_cast<T>(digit));
  return {sum.value, so_far.failed || shifted.failed || sum.failed};
}

template <raw_integer T>
constexpr std::to_chars_result write_integer(char* first, char* last, T value, int base) {
  if (base < 2 || base > largest_base) return {last, std::errc::invalid_argument};
  const auto radix = static_cast<modular_t<T>>(base);
  char reversed[bits_of<T> + 1] = {};
  int length = 0;
  modular_t<T> rest = magnitude(value);
  do {
    const modular_t<T> above = rest / radix;
    const auto digit = static_cast<int>(rest - above * radix);
    reversed[length++] = static_cast<char>(digit < 10 ? '0' + digit : 'a' + digit - 10);
    rest = above;
  } while (rest != 0);
  if (is_negative(value)) reversed[length++] = '-';
  if (last - first < length) return {last, std::errc::value_too_large};
  while (length > 0) *first++ = reversed[--length];
  return {first, std::errc{}};
}

// Leaves `value` alone unless it succeeds.
template <raw_integer T>
constexpr std::from_chars_result read_integer(const char* first, const char* last, T& value,
                                              int base) {
  if (base < 2 || base > largest_base) return {first, std::errc::invalid_argument};
  const bool negative = is_signed<T> && first != last && *first == '-';
  const char* const digits = negative ? first + 1 : first;
  const char* end = digits;
  outcome<unsigned_t<T>> size{0};
  for (; end != last && digit_value(*end) < base; ++end) {
    size = append_digit(size, digit_value(*end), base);
  }
  if (end == digits) return {first, std::errc::invalid_argument};
  const auto result = rules::from_magnitude<T>(size.value, negative);
  if (size.failed || result.failed) return {end, std::errc::result_out_of_range};
  value = result.value;
  return {end, std::errc{}};
}

}  // namespace safe_numbers::detail
