// The last two steps of any rule that works out a sign and a magnitude: round, then fit.
#pragma once

#include <safe_numbers/detail/rules/rule.hpp>
#include <safe_numbers/rounding.hpp>

namespace safe_numbers::detail::rules {

// Whether a magnitude of `whole` and `rest` / `unit` rounds to whole + 1.
template <raw_unsigned Whole, raw_unsigned Part>
SAFE_NUMBERS_INLINE constexpr bool rounds_away(rounding mode, bool negative, Whole whole, Part rest,
                                               Part unit) {
  const auto missing = static_cast<Part>(unit - rest);
  const bool even = mode == rounding::half_to_even;
  const bool away = mode == rounding::half_away_from_zero;
  const bool nearest = either(either(even, away), mode == rounding::half_toward_zero);
  const bool directed = either(mode == (negative ? rounding::floor : rounding::ceiling),
                               mode == rounding::away_from_zero);
  const bool tie_goes_away = either(away, both(even, (whole & 1) != 0));
  return either(both(directed, rest != 0),
                either(both(nearest, rest > missing), both(tie_goes_away, rest == missing)));
}

template <raw_integer T, raw_unsigned Size>
  requires(sizeof(Size) >= sizeof(T))
SAFE_NUMBERS_INLINE constexpr outcome<T> from_magnitude(Size size, bool negative) {
  const auto low = static_cast<unsigned_t<T>>(size);
  const auto value = static_cast<T>(negative ? wrapping_negate(low) : low);
  return {value,
          either(static_cast<Size>(low) != size, both(is_negative(value) != negative, low != 0))};
}

template <raw_integer T>
SAFE_NUMBERS_INLINE constexpr T nearest_limit(bool below) {
  return below ? T{min_of<T>} : T{max_of<T>};
}

}  // namespace safe_numbers::detail::rules
