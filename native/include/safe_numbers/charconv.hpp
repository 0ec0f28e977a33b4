// to_chars and from_chars, as in <charconv>. A failed from_chars leaves its output alone, and text
// outside the bounds of a bounded type raises that type's construction error.
#pragma once

#include <charconv>
#include <safe_numbers/detail/digits.hpp>
#include <safe_numbers/numeric_cast.hpp>

#ifdef SAFE_NUMBERS_DETAIL_ON_DEVICE
#include <safe_numbers/detail/float_text.hpp>
#endif

namespace safe_numbers {
namespace detail {

// The integers that <charconv> takes, and those of 128 bits. Neither bool nor a wide character.
template <class T>
concept unchecked_integer =
    (raw_integer<T> && std::same_as<built_in_t<T>, T>) || is_wide<T> || native_128<T>;

// std and other libraries have overloads for the built-in integers too. Ours take their first
// argument through this conversion, so that they give way to those instead of being ambiguous.
template <class Pointer>
struct last_resort {
  constexpr last_resort(Pointer given) noexcept : pointer(given) {}
  Pointer pointer;
};

template <safe_number T>
SAFE_NUMBERS_INLINE constexpr std::from_chars_result store_parsed(std::from_chars_result result,
                                                                  basis_t<T> parsed, T& value,
                                                                  [[maybe_unused]] location where) {
  bool accepted = result.ec == std::errc{};
  if constexpr (bounded_number<T>) {
    using bounds = rules::within_bounds;
    const bool outside = accepted && bounds::apply(T::lower_bound, T::upper_bound, parsed).failed;
    check(outside, where, [=] { return bounds::explain(T::lower_bound, T::upper_bound, parsed); });
    if (outside) result.ec = std::errc::result_out_of_range;
    accepted = accepted && !outside;
  }
  if (accepted) value = from_raw<T>(parsed);
  return result;
}

}  // namespace detail

template <detail::safe_integer T>
constexpr std::to_chars_result to_chars(char* first, char* last, T value, int base = 10) noexcept {
  return detail::write_integer(first, last, detail::raw_of(value), base);
}

template <detail::safe_integer T>
SAFE_NUMBERS_INLINE constexpr std::from_chars_result from_chars(
    const char* first, const char* last, T& value, int base = 10,
    location where = {}) noexcept(detail::plain_number<T>) {
  typename T::raw_type parsed{};
  const auto result = detail::read_integer(first, last, parsed, base);
  return detail::store_parsed(result, parsed, value, where);
}

template <detail::unchecked_integer T>
constexpr std::to_chars_result to_chars(detail::last_resort<char*> first, char* last, T value,
                                        int base = 10) noexcept {
  return detail::write_integer(first.pointer, last, detail::as_argument(value), base);
}

template <detail::unchecked_integer T>
constexpr std::from_chars_result from_chars(detail::last_resort<const char*> first,
                                            const char* last, T& value, int base = 10) noexcept {
  detail::argument_t<T> parsed{};
  const auto result = detail::read_integer(first.pointer, last, parsed, base);
  if (result.ec == std::errc{}) value = static_cast<T>(parsed);
  return result;
}

// `options` are a std::chars_format and then a precision.
template <detail::safe_float T, class... Options>
std::to_chars_result to_chars(char* first, char* last, T value, Options... options) noexcept {
#ifdef SAFE_NUMBERS_DETAIL_ON_DEVICE
  return detail::write_float(first, last, detail::raw_of(value), options...);
#else
  return std::to_chars(first, last, detail::raw_of(value), options...);
#endif
}

template <detail::safe_float T>
SAFE_NUMBERS_INLINE std::from_chars_result from_chars(
    const char* first, const char* last, T& value,
    std::chars_format format = std::chars_format::general,
    location where = {}) noexcept(detail::plain_number<T>) {
  typename T::raw_type parsed{};
#ifdef SAFE_NUMBERS_DETAIL_ON_DEVICE
  const auto result = detail::read_float(first, last, parsed, format);
#else
  const auto result = std::from_chars(first, last, parsed, format);
#endif
  return detail::store_parsed(result, parsed, value, where);
}

template <detail::stand_in T, class... Options>
constexpr auto to_chars(char* first, char* last, const T& value, Options... options)
    SAFE_NUMBERS_DETAIL_FORWARDS_TO(safe_numbers::to_chars(first, last, detail::as_argument(value),
                                                           options...));

template <detail::derived_number T>
SAFE_NUMBERS_INLINE constexpr auto from_chars(const char* first, const char* last, T& value,
                                              int base = 10, location where = {})
    SAFE_NUMBERS_DETAIL_FORWARDS_TO(safe_numbers::from_chars(
        first, last, static_cast<detail::argument_t<T>&>(value), base, where));

template <detail::derived_number T>
SAFE_NUMBERS_INLINE auto from_chars(const char* first, const char* last, T& value,
                                    std::chars_format format = std::chars_format::general,
                                    location where = {})
    SAFE_NUMBERS_DETAIL_FORWARDS_TO(safe_numbers::from_chars(
        first, last, static_cast<detail::argument_t<T>&>(value), format, where));

// Here, where argument-dependent lookup finds them for uint128_t and int128_t.
namespace detail {
using safe_numbers::from_chars, safe_numbers::to_chars;
}  // namespace detail

}  // namespace safe_numbers
