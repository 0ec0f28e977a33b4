// The one conversion between any two number types, safe, bounded or built-in:
//
//   numeric_cast<u8>(i32{-1});                            // throws std::domain_error
//   numeric_cast<i32>(f64{2.5}, rounding::half_to_even);  // 2
#pragma once

#include <safe_numbers/detail/argument.hpp>
#include <safe_numbers/detail/check.hpp>
#include <safe_numbers/detail/nothrow.hpp>
#include <safe_numbers/detail/rules/convert_bounded.hpp>
#include <safe_numbers/detail/safe_type.hpp>
#include <safe_numbers/rounding.hpp>

namespace safe_numbers {
namespace detail {

template <class A, class B>
concept same_family =
    any_number<A> && any_number<B> && family_for<basis_t<A>> == family_for<basis_t<B>>;

}  // namespace detail

template <detail::any_number To, detail::any_number From>
SAFE_NUMBERS_INLINE constexpr To numeric_cast(From x, location where = {}) noexcept(
    detail::always_fits<To, From>) {
  namespace rules = detail::rules;
  using target = detail::basis_t<To>;
  const auto raw = detail::raw_of(x);
  if constexpr (detail::bounded_number<To>) {
    return detail::from_raw<To>(detail::apply_checked<rules::convert_into_bounds>(
        where, To::lower_bound, To::upper_bound, raw));
  } else if constexpr (detail::bounded_number<From> && detail::same_family<From, To>) {
    return detail::from_raw<To>(
        detail::apply_checked<rules::convert_from_bounded<target>>(where, raw));
  } else {
    return detail::from_raw<To>(detail::apply_checked<rules::convert<target>>(where, raw));
  }
}

// From a float to an integer, where a fraction is rounded instead of refused.
template <detail::any_number To, detail::any_number From>
  requires(detail::raw_float<detail::basis_t<From>> && detail::raw_integer<detail::basis_t<To>>)
SAFE_NUMBERS_INLINE constexpr To numeric_cast(From x, rounding mode, location where = {}) {
  using rule = detail::rules::convert_rounded<detail::basis_t<To>>;
  if constexpr (detail::bounded_number<To>) {
    return detail::from_raw<To>(detail::apply_checked<detail::rules::bounded<rule>>(
        where, To::lower_bound, To::upper_bound, detail::raw_of(x), mode));
  } else {
    return detail::from_raw<To>(detail::apply_checked<rule>(where, detail::raw_of(x), mode));
  }
}

template <class To, detail::stand_in From>
SAFE_NUMBERS_INLINE constexpr auto numeric_cast(const From& x, location where = {})
    SAFE_NUMBERS_DETAIL_FORWARDS_TO(safe_numbers::numeric_cast<To>(detail::as_argument(x), where));

template <class To, detail::stand_in From>
SAFE_NUMBERS_INLINE constexpr auto numeric_cast(const From& x, rounding mode, location where = {})
    SAFE_NUMBERS_DETAIL_FORWARDS_TO(safe_numbers::numeric_cast<To>(detail::as_argument(x), mode,
                                                                   where));

}  // namespace safe_numbers
