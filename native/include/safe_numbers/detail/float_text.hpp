// What std::to_chars and std::from_chars do for floats, for kernels, which cannot call those.
// The hexadecimal format is answered with std::errc::not_supported.
#pragma once

#include <charconv>
#include <safe_numbers/detail/decimal.hpp>
#include <safe_numbers/detail/digits.hpp>

namespace safe_numbers::detail {

struct text_sink {
  char* next;
  char* last;
  bool overflowed = false;

  constexpr void put(char c) {
    overflowed = overflowed || next == last;
    if (!overflowed) *next++ = c;
  }
  constexpr void put_digit(int digit) { put(static_cast<char>('0' + digit)); }
};

// With the point after `whole` digits, and `places` digits after it.
template <raw_float T>
constexpr void put_digits(text_sink& out, const decimal<T>& number, int whole, int places) {
  if (whole <= 0) out.put('0');
  for (int place = 0; place < whole; ++place) out.put_digit(number.at(place));
  if (places > 0) out.put('.');
  for (int place = 0; place < places && !out.overflowed; ++place) {
    out.put_digit(number.at(whole + place));
  }
}

template <raw_float T>
constexpr int exponent_of(const decimal<T>& number) {
  return number.count == 0 ? 0 : number.point - 1;
}

template <raw_float T>
constexpr void put_scientific(text_sink& out, const decimal<T>& number, int places) {
  put_digits(out, number, 1, places);
  const auto size = static_cast<int>(magnitude(exponent_of(number)));
  out.put('e');
  out.put(exponent_of(number) < 0 ? '-' : '+');
  if (size >= 100) out.put_digit(size / 100);
  out.put_digit(size / 10 % 10);
  out.put_digit(size % 10);
}

// As printf's %g chooses.
constexpr bool general_is_fixed(int exponent, int precision) {
  return exponent >= -4 && exponent < precision;
}

template <raw_float T>
constexpr void put_finite(text_sink& out, T x, std::chars_format format = {}) {
  const decimal<T> number = shortest_decimal(x);
  const int places = number.count - number.point;
  bool fixed = format == std::chars_format::fixed;
  if (format == std::chars_format::general) fixed = general_is_fixed(exponent_of(number), 6);
  if (format == std::chars_format{}) {
    const int fixed_length = (number.point > 0 ? number.point : 1) + (places > 0 ? places + 1 : 0);
    fixed = fixed_length <= number.count + (number.count > 1 ? 5 : 4);
  }
  if (!fixed) return put_scientific(out, number, number.count - 1);
  if (places >= 0) return put_digits(out, number, number.point, places);
  // Every digit before the point is written anyway, so they may as well be the true ones.
  const decimal<T> exact = exact_decimal(x);
  put_digits(out, exact, exact.point, 0);
}

template <raw_float T>
constexpr void put_finite(text_sink& out, T x, std::chars_format format, int precision) {
  constexpr int unreachable = 1 << 30;  // so that adding an exponent cannot overflow
  precision = precision < 0 ? 6 : precision > unreachable ? unreachable : precision;
  decimal<T> number = exact_decimal(x);
  if (format == std::chars_format::fixed) {
    number.round(number.point + precision);
    return put_digits(out, number, number.point, precision);
  }
  if (format == std::chars_format::scientific) {
    number.round(precision + 1);
    return put_scientific(out, number, precision);
  }
  if (precision == 0) precision = 1;
  number.round(precision);
  if (!general_is_fixed(exponent_of(number), precision)) {
    return put_scientific(out, number, number.count - 1);
  }
  put_digits(out, number, number.point, number.count - number.point);
}

constexpr bool is_hex(std::chars_format format = {}, int /*precision*/ = 0) {
  return format == std::chars_format::hex;
}

template <raw_float T, class... Options>
constexpr std::to_chars_result write_float(char* first, char* last, T x, Options... options) {
  if (is_hex(options...)) return {last, std::errc::not_supported};
  text_sink out{first, last};
  if (is_negative(x)) out.put('-');
  if (is_finite(x)) {
    put_finite(out, x, options...);
  } else {
    for (const char* c = is_nan(x) ? text<"nan">() : text<"inf">(); *c != 0; ++c) out.put(*c);
  }
  return {out.next, out.overflowed ? std::errc::value_too_large : std::errc{}};
}

struct text_source {
  const char* next;
  const char* last;

  // Skips `word`, which is in lower case, if it comes next in either case.
  constexpr bool take(const char* word) {
    const char* end = next;
    for (; *word != 0; ++word, ++end) {
      if (end == last || (*end != *word && !(*word >= 'a' && *end == *word - 'a' + 'A')))
        return false;
    }
    next = end;
    return true;
  }

  [[nodiscard]] constexpr bool at_digit(int base = 10) const {
    return next != last && digit_value(*next) < base;
  }
};

// False, and nothing is taken, unless a whole exponent comes next.
constexpr bool take_exponent(text_source& in, std::int64_t& exponent) {
  text_source ahead = in;
  if (!ahead.take("e")) return false;
  const bool negative = !ahead.take("+") && ahead.take("-");
  if (!ahead.at_digit()) return false;
  std::int64_t size = 0;
  for (; ahead.at_digit(); ++ahead.next) {
    if (size >> 56 == 0) size = size * 10 + digit_value(*ahead.next);
  }
  exponent += negative ? -size : size;
  in = ahead;
  return true;
}

template <raw_float T>
constexpr bool take_decimal(text_source& in, decimal<T>& number, std::chars_format format) {
  std::int64_t point = 0;
  bool any_digit = false;
  for (int part = 0; part == 0 || (part == 1 && in.take(".")); ++part) {
    for (; in.at_digit(); ++in.next) {
      any_digit = true;
      const bool significant = number.count != 0 || *in.next != '0';
      if (significant) number.append(digit_value(*in.next));
      point += (significant ? 1 : 0) - part;
    }
  }
  const bool has_exponent = format != std::chars_format::fixed && take_exponent(in, point);
  constexpr int far = 10'000;
  number.point = static_cast<int>(point > far ? far : point < -far ? -far : point);
  return any_digit && (has_exponent || format != std::chars_format::scientific);
}

// Leaves `value` alone unless it succeeds.
template <raw_float T>
constexpr std::from_chars_result read_float(const char* first, const char* last, T& value,
                                            std::chars_format format) {
  if (is_hex(format)) return {first, std::errc::not_supported};
  text_source in{first, last};
  const bool negative = in.take("-");
  unsigned_t<T> bits = infinity_bits<T>;
  if (in.take("nan")) {
    bits |= unsigned_t<T>{1} << (fraction_bits<T> - 1);
    if (text_source payload = in; payload.take("(")) {
      do {
        while (payload.at_digit(largest_base)) ++payload.next;
      } while (payload.take("_"));
      if (payload.take(")")) in = payload;
    }
  } else if (!in.take("infinity") && !in.take("inf")) {
    decimal<T> number;
    if (!take_decimal(in, number, format)) return {first, std::errc::invalid_argument};
    bits = nearest_float_bits(number);
    if (bits == infinity_bits<T> || (bits == 0 && number.count != 0)) {
      return {in.next, std::errc::result_out_of_range};
    }
  }
  value = with_sign<T>(bits, negative);
  return {in.next, std::errc{}};
}

}  // namespace safe_numbers::detail
