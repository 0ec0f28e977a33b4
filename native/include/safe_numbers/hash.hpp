// std::hash, equal to that of the stored built-in.
#pragma once

#include <cstddef>
#include <functional>
#include <safe_numbers/detail/safe_type.hpp>

template <safe_numbers::detail::safe_number T>
struct std::hash<T> {
  std::size_t operator()(T x) const noexcept {
    const auto raw = safe_numbers::detail::raw_of(x);
    if constexpr (safe_numbers::detail::is_wide<typename T::basis_type>) {
      // An odd multiplier keeps every bit of the high limb and spreads it over the word.
      return std::hash<std::uint64_t>{}(raw.low ^ raw.high * 0x9e37'79b9'7f4a'7c15U);
    } else {
      return std::hash<typename T::basis_type>{}(raw);
    }
  }
};
