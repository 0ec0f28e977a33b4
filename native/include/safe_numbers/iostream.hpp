// Stream insertion and extraction, for the host. An 8-bit type is a number, not a character. Text
// that does not fit the stored type sets failbit and leaves the target alone.
#pragma once

#include <cstddef>
#include <istream>
#include <locale>
#include <ostream>
#include <safe_numbers/charconv.hpp>
#include <safe_numbers/detail/operators.hpp>
#include <string>

namespace safe_numbers {
namespace detail {

inline int base_of(const std::ios_base& stream) {
  const auto field = stream.flags() & std::ios_base::basefield;
  return field == std::ios_base::hex ? 16 : field == std::ios_base::oct ? 8 : 10;
}

// Streams know nothing of 128 bits, so their flags are applied here.
template <class Char, class Traits, raw_integer T>
std::basic_string<Char, Traits> spell_for(const std::basic_ios<Char, Traits>& stream, T value) {
  const int base = base_of(stream);
  const auto has = [&](std::ios_base::fmtflags flag) { return (stream.flags() & flag) != 0; };
  std::string prefix;
  if (base == 10 && is_negative(value)) {
    prefix = "-";
  } else if (base == 10 && is_signed<T> && has(std::ios_base::showpos)) {
    prefix = "+";
  } else if (base != 10 && value != 0 && has(std::ios_base::showbase)) {
    prefix = base == 16 ? "0x" : "0";
  }
  char digits[bits_of<T>];
  const auto size = base == 10 ? magnitude(value) : static_cast<unsigned_t<T>>(value);
  char* const end = write_integer(digits, digits + sizeof digits, size, base).ptr;
  std::basic_string<Char, Traits> spelling;
  for (const char c : prefix + std::string(digits, end)) {
    const bool raised = c >= 'a' && has(std::ios_base::uppercase);
    spelling += stream.widen(raised ? static_cast<char>(c - 'a' + 'A') : c);
  }
  const auto missing = stream.width() - static_cast<std::streamsize>(spelling.size());
  if (missing > 0 && has(std::ios_base::internal)) {
    spelling.insert(base == 8 ? 0 : prefix.size(), static_cast<std::size_t>(missing),
                    stream.fill());
  }
  return spelling;
}

// Takes the characters of one integer, and returns them in the form that from_chars reads. With no
// base set on the stream, a prefix chooses `base`.
template <class Char, class Traits>
std::string take_integer(std::basic_istream<Char, Traits>& in, int& base) {
  const auto peek = [&] { return in.good() ? Traits::to_char_type(in.peek()) : Char{}; };
  const auto next = [&] { return in.narrow(peek(), '\0'); };
  const bool any_base = (in.flags() & std::ios_base::basefield) == 0;
  std::string taken;
  if (next() == '-') taken += '-';
  if (next() == '-' || next() == '+') in.get();
  if ((base == 16 || any_base) && next() == '0') {
    in.get();
    if (next() == 'x' || next() == 'X') {
      in.get();
      base = 16;
    } else {
      taken += '0';
      if (any_base) base = 8;
    }
  }
  const auto& punctuation = std::use_facet<std::numpunct<Char>>(in.getloc());
  const bool grouped = !punctuation.grouping().empty();
  while (digit_value(next()) < base) {
    taken += next();
    in.get();
    if (grouped && peek() == punctuation.thousands_sep()) in.get();
  }
  return taken;
}

// Sets failbit and leaves `value` alone unless the text fits. `on_minus()` is called first for a
// minus sign that T has no use for.
template <class Char, class Traits, raw_integer T, class OnMinus = void (*)()>
bool extract_integer(std::basic_istream<Char, Traits>& in, T& value, OnMinus on_minus = [] {}) {
  const typename std::basic_istream<Char, Traits>::sentry ready{in};
  if (!ready) return false;
  int base = base_of(in);
  const std::string taken = take_integer(in, base);
  if (!is_signed<T> && taken.starts_with('-')) on_minus();
  const auto result = read_integer(taken.data(), taken.data() + taken.size(), value, base);
  if (result.ec != std::errc{}) in.setstate(std::ios_base::failbit);
  return result.ec == std::errc{};
}

template <class Stream, safe_number T>
Stream& extract(Stream& in, T& value, location where) {
  basis_t<T> parsed{};
  if constexpr (safe_float<T>) {
    if (!(in >> parsed)) return in;
  } else {
    const auto refuse = [=] {
      check(true, where, [] {
        return failure{error_kind::domain,
                       "Attempting to construct negative value with unsigned safe integer"};
      });
    };
    if (!extract_integer(in, parsed, refuse)) return in;
  }
  value = numeric_cast<T>(parsed, where);
  return in;
}

// Here, where argument-dependent lookup finds them for uint128_t and int128_t.
template <class Char, class Traits, bool Signed>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                             wide<std::uint64_t, Signed> value) {
  return out << spell_for(out, value);
}

template <class Char, class Traits, bool Signed>
std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in,
                                             wide<std::uint64_t, Signed>& value) {
  extract_integer(in, value);
  return in;
}

}  // namespace detail

template <class Char, class Traits, detail::safe_number T>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, T value) {
  // Promoted to int, a negative value would show bits that it does not have.
  if constexpr (sizeof(T) < sizeof(int)) {
    if (detail::base_of(out) != 10) return out << +std::bit_cast<detail::unsigned_t<T>>(value);
  }
  return out << +detail::raw_of(value);
}

// Taking a derived class by its base lets any operator of its own win.
template <class Char, class Traits, class T, class Raw>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                             const detail::base::operators<T, Raw>& value) {
  return out << static_cast<const T&>(value);
}

template <class T>
  requires detail::safe_number<detail::argument_t<T>>
std::istream& operator>>(detail::located<std::istream&> in, T& value) {
  return detail::extract(in.value, static_cast<detail::argument_t<T>&>(value), in.where);
}

template <class T>
  requires detail::safe_number<detail::argument_t<T>>
std::wistream& operator>>(detail::located<std::wistream&> in, T& value) {
  return detail::extract(in.value, static_cast<detail::argument_t<T>&>(value), in.where);
}

}  // namespace safe_numbers
