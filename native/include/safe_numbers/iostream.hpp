// Stream insertion and extraction, for the host. An 8-bit type is a number, not a character. Text
// that does not fit the stored type sets failbit and leaves the target alone.
#pragma once

#include <cstddef>
#include <istream>
#include <locale>
#include <ostream>
#include <safe_numbers/charconv.hpp>
#include <string>

namespace safe_numbers {
namespace detail {

inline int base_of(const std::ios_base& stream) {
  const auto field = stream.flags() & std::ios_base::basefield;
  return field == std::ios_base::hex ? 16 : field == std::ios_base::oct ? 8 : 10;
}

// Streams know nothing of 128 bits, so their flags are applied here.
template <raw_integer T>
std::string spell_for(const std::ios& stream, T value) {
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
  std::string spelling = prefix;
  spelling.append(digits, write_integer(digits, digits + sizeof digits, size, base).ptr);
  for (char& c : spelling) {
    if (c >= 'a' && has(std::ios_base::uppercase)) c = static_cast<char>(c - 'a' + 'A');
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
inline std::string take_integer(std::istream& in, int& base) {
  const auto next = [&] { return in.good() ? static_cast<char>(in.peek()) : '\0'; };
  const bool any_base = (in.flags() & std::ios_base::basefield) == 0;
  std::string taken;
  if ((next() == '-' || next() == '+') && in.get() == '-') taken = "-";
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
  const auto& punctuation = std::use_facet<std::numpunct<char>>(in.getloc());
  const bool grouped = !punctuation.grouping().empty();
  while (digit_value(next()) < base) {
    taken += static_cast<char>(in.get());
    if (grouped && next() == punctuation.thousands_sep()) in.get();
  }
  return taken;
}

}  // namespace detail

template <detail::safe_number T>
std::ostream& operator<<(std::ostream& out, T value) {
  if constexpr (detail::is_wide<typename T::basis_type>) {
    return out << detail::spell_for(out, detail::raw_of(value));
  } else {
    // Promoted to int, a negative value would show bits that it does not have.
    if constexpr (sizeof(T) < sizeof(int)) {
      if (detail::base_of(out) != 10) return out << +std::bit_cast<detail::unsigned_t<T>>(value);
    }
    return out << +detail::raw_of(value);
  }
}

template <detail::safe_number T>
std::istream& operator>>(detail::located<std::istream&> source, T& value) {
  std::istream& in = source.value;
  using basis = typename T::basis_type;
  if constexpr (detail::raw_float<basis>) {
    basis parsed{};
    if (in >> parsed) value = numeric_cast<T>(parsed, source.where);
  } else if (const std::istream::sentry ready{in}) {
    int base = detail::base_of(in);
    const std::string taken = detail::take_integer(in, base);
    detail::check(!detail::is_signed<basis> && taken.starts_with('-'), source.where, [] {
      return detail::failure{error_kind::domain,
                             "Attempting to construct negative value with unsigned safe integer"};
    });
    const auto result =
        from_chars(taken.data(), taken.data() + taken.size(), value, base, source.where);
    if (result.ec != std::errc{}) in.setstate(std::ios_base::failbit);
  }
  return in;
}

}  // namespace safe_numbers
