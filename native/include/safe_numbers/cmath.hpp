// <cmath> for f32 and f64. A function fails when its result is infinite or NaN:
//
//   sqrt(f64{-1.0});  // throws std::domain_error
//   log(f64{0.0});    // throws std::underflow_error, as does every result of minus infinity
#pragma once

#include <cmath>
#include <safe_numbers/detail/define_function.hpp>
#include <safe_numbers/detail/rules/classify.hpp>
#include <safe_numbers/detail/rules/math.hpp>
#include <safe_numbers/floats.hpp>
#include <safe_numbers/signed_integers.hpp>

namespace safe_numbers {

SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, sin)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, cos)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, tan)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, asin)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, acos)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, atan)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, sinh)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, cosh)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, tanh)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, asinh)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, acosh)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, atanh)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, exp)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, exp2)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, expm1)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, log)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, log2)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, log10)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, log1p)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, logb)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, sqrt)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, cbrt)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, erf)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, erfc)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, tgamma)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, lgamma)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, floor)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, ceil)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, trunc)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, round)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, nearbyint)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, rint)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, abs)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_float, fabs)

SAFE_NUMBERS_DETAIL_FUNCTION_2(plain_float, atan2)
SAFE_NUMBERS_DETAIL_FUNCTION_2(plain_float, pow)
SAFE_NUMBERS_DETAIL_FUNCTION_2(plain_float, hypot)
SAFE_NUMBERS_DETAIL_FUNCTION_2(plain_float, fmod)
SAFE_NUMBERS_DETAIL_FUNCTION_2(plain_float, remainder)
SAFE_NUMBERS_DETAIL_FUNCTION_2(plain_float, fdim)
SAFE_NUMBERS_DETAIL_FUNCTION_2(plain_float, fmin)
SAFE_NUMBERS_DETAIL_FUNCTION_2(plain_float, fmax)
SAFE_NUMBERS_DETAIL_FUNCTION_2(plain_float, copysign)
SAFE_NUMBERS_DETAIL_FUNCTION_2(plain_float, nextafter)

SAFE_NUMBERS_DETAIL_MEASURE(plain_float, i64, lround)
SAFE_NUMBERS_DETAIL_MEASURE(plain_float, i64, llround)
SAFE_NUMBERS_DETAIL_MEASURE(plain_float, i64, lrint)
SAFE_NUMBERS_DETAIL_MEASURE(plain_float, i64, llrint)
SAFE_NUMBERS_DETAIL_MEASURE(plain_float, i32, ilogb)

SAFE_NUMBERS_DETAIL_QUERY_1(safe_float, isnan)
SAFE_NUMBERS_DETAIL_QUERY_1(safe_float, isinf)
SAFE_NUMBERS_DETAIL_QUERY_1(safe_float, isfinite)
SAFE_NUMBERS_DETAIL_QUERY_1(safe_float, isnormal)
SAFE_NUMBERS_DETAIL_QUERY_1(safe_float, signbit)
SAFE_NUMBERS_DETAIL_QUERY_2(safe_float, isunordered)
SAFE_NUMBERS_DETAIL_QUERY_2(safe_float, isgreater)
SAFE_NUMBERS_DETAIL_QUERY_2(safe_float, isgreaterequal)
SAFE_NUMBERS_DETAIL_QUERY_2(safe_float, isless)
SAFE_NUMBERS_DETAIL_QUERY_2(safe_float, islessequal)
SAFE_NUMBERS_DETAIL_QUERY_2(safe_float, islessgreater)

template <detail::plain_float T>
[[nodiscard]] SAFE_NUMBERS_INLINE T fma(T a, T b, T c, location where = {}) noexcept(
    detail::nothrow_rule<detail::rules::fma, T, typename T::raw_type, typename T::raw_type>) {
  return detail::evaluate<detail::rules::fma>(where, a, b, c);
}

template <class A, class B, detail::stand_in<A, B> C>
[[nodiscard]] SAFE_NUMBERS_INLINE auto fma(const A& a, const B& b, const C& c, location where = {})
    SAFE_NUMBERS_DETAIL_FORWARDS_TO(safe_numbers::fma(detail::as_argument(a),
                                                      detail::as_argument(b),
                                                      detail::as_argument(c), where));
// The exponent is any signed integer, safe or built-in, that the C function's parameter holds.
#define SAFE_NUMBERS_DETAIL_SCALING(name, Limit)                                                  \
  template <detail::plain_float T, detail::same_family<Limit> Exponent>                           \
    requires(sizeof(Exponent) <= sizeof(Limit))                                                   \
  [[nodiscard]] SAFE_NUMBERS_INLINE T name(T x, Exponent exponent, location where = {}) noexcept( \
      detail::nothrow_rule<detail::rules::name, T, Limit>) {                                      \
    return detail::evaluate<detail::rules::name>(where, x, Limit{detail::raw_of(exponent)});      \
  }                                                                                               \
  SAFE_NUMBERS_DETAIL_STAND_INS_2(plain_float, name, LOCATED)

SAFE_NUMBERS_DETAIL_SCALING(ldexp, std::int32_t)
SAFE_NUMBERS_DETAIL_SCALING(scalbn, std::int32_t)
SAFE_NUMBERS_DETAIL_SCALING(scalbln, std::int64_t)

#undef SAFE_NUMBERS_DETAIL_SCALING

// FP_NAN, FP_INFINITE, FP_ZERO, FP_SUBNORMAL or FP_NORMAL.
template <detail::safe_float T>
[[nodiscard]] SAFE_NUMBERS_INLINE constexpr int(fpclassify)(T x) noexcept {
  using rule = detail::rules::fpclassify;
  const int found = detail::inspect<rule>(x);
  return found == rule::nan         ? FP_NAN
         : found == rule::infinite  ? FP_INFINITE
         : found == rule::zero      ? FP_ZERO
         : found == rule::subnormal ? FP_SUBNORMAL
                                    : FP_NORMAL;
}
SAFE_NUMBERS_DETAIL_STAND_INS_1(safe_float, fpclassify, BARE)

}  // namespace safe_numbers
