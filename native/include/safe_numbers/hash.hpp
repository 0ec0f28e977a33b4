// std::hash, equal to that of the stored built-in.
#pragma once

#include <cstddef>
#include <functional>
#include <safe_numbers/detail/safe_type.hpp>

template <bool Signed>
struct std::hash<safe_numbers::detail::wide<std::uint64_t, Signed>> {
  std::size_t operator()(safe_numbers::detail::wide<std::uint64_t, Signed> x) const noexcept {
    // An odd multiplier keeps every bit of the high limb and spreads it over the word.
    return std::hash<std::uint64_t>{}(x.low ^ x.upper() * 0x9e37'79b9'7f4a'7c15U);
  }
};

template <safe_numbers::detail::safe_number T>
struct std::hash<T> {
  std::size_t operator()(T x) const noexcept {
    return std::hash<typename T::raw_type>{}(safe_numbers::detail::raw_of(x));
  }
};
