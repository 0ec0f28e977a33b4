// How generic code recognises a safe type and gets at the raw value, which is all that it holds.
#pragma once

#include <bit>
#include <safe_numbers/detail/raw.hpp>
#include <safe_numbers/overflow_policy.hpp>

namespace safe_numbers {
namespace detail {

enum class family : std::uint8_t { unsigned_integer, signed_integer, floating };

template <raw_number T>
inline constexpr family family_for = raw_float<T>   ? family::floating
                                     : is_signed<T> ? family::signed_integer
                                                    : family::unsigned_integer;

}  // namespace detail

// Declared with no concept: icpx repeats these lines ahead of every header when a safe type is part
// of a kernel name.
template <class Basis, class Policy = throwing_policy>
class basic_number;
template <detail::family Family, auto Lo, auto Hi>
class basic_bounded;

namespace detail {

template <class T>
inline constexpr bool is_plain = false;
template <class Basis, class Policy>
inline constexpr bool is_plain<basic_number<Basis, Policy>> = true;

template <class T>
inline constexpr bool is_bounded = false;
template <family Family, auto Lo, auto Hi>
inline constexpr bool is_bounded<basic_bounded<Family, Lo, Hi>> = true;

template <class T>
concept plain_number = is_plain<std::remove_cv_t<T>>;
template <class T>
concept bounded_number = is_bounded<std::remove_cv_t<T>>;
template <class T>
concept safe_number = plain_number<T> || bounded_number<T>;
template <class T>
concept any_number = safe_number<T> || raw_number<T>;

template <class T>
concept safe_integer = safe_number<T> && raw_integer<typename T::raw_type>;
template <class T>
concept safe_unsigned = safe_number<T> && raw_unsigned<typename T::raw_type>;
template <class T>
concept safe_float = safe_number<T> && raw_float<typename T::raw_type>;
template <class T>
concept plain_integer = plain_number<T> && safe_integer<T>;
template <class T>
concept plain_unsigned = plain_number<T> && safe_unsigned<T>;
template <class T>
concept plain_float = plain_number<T> && safe_float<T>;

// A raw value is its own raw value.
template <any_number T>
SAFE_NUMBERS_INLINE constexpr auto raw_of(T x) noexcept {
  if constexpr (safe_number<T>) {
    return std::bit_cast<typename T::raw_type>(x);
  } else {
    return x;
  }
}

template <any_number T>
using basis_t = decltype(raw_of(std::declval<T>()));

struct unchecked {
  explicit unchecked() = default;
};

// Unchecked: for a bounded type, the caller vouches for the bounds.
template <any_number T>
SAFE_NUMBERS_INLINE constexpr T from_raw(basis_t<T> raw) {
  if constexpr (bounded_number<T>) {
    return T{unchecked{}, raw};
  } else {
    return T{raw};
  }
}

}  // namespace detail
}  // namespace safe_numbers
