// <numeric> for the safe types, and a product and quotient with a single rounding.
#pragma once

#include <safe_numbers/detail/define_function.hpp>
#include <safe_numbers/detail/rules/multiples.hpp>
#include <safe_numbers/detail/rules/widening.hpp>
#include <safe_numbers/rounding.hpp>
#include <safe_numbers/signed_integers.hpp>
#include <safe_numbers/unsigned_integers.hpp>

namespace safe_numbers {

SAFE_NUMBERS_DETAIL_FUNCTION_2(plain_integer, gcd)
SAFE_NUMBERS_DETAIL_FUNCTION_2(plain_integer, lcm)
SAFE_NUMBERS_DETAIL_FUNCTION_2(plain_integer, midpoint)

// a * b / c. The product is held at twice the width, so only the result has to fit:
//
//   mul_div(balance, rate, u64{10'000}, rounding::half_to_even)
template <detail::safe_integer T>
[[nodiscard]] SAFE_NUMBERS_INLINE constexpr T
mul_div(T a, T b, T c, rounding mode = rounding::toward_zero, location where = {}) noexcept(
    detail::nothrow_rule<detail::rules::mul_div, T, typename T::raw_type, typename T::raw_type,
                         rounding>) {
  return detail::evaluate<detail::rules::mul_div>(where, a, b, c, mode);
}

template <class A, class B, detail::stand_in<A, B> C>
[[nodiscard]] SAFE_NUMBERS_INLINE constexpr auto mul_div(const A& a, const B& b, const C& c,
                                                         rounding mode = rounding::toward_zero,
                                                         location where = {})
    SAFE_NUMBERS_DETAIL_FORWARDS_TO(safe_numbers::mul_div(detail::as_argument(a),
                                                          detail::as_argument(b),
                                                          detail::as_argument(c), mode, where));

}  // namespace safe_numbers
