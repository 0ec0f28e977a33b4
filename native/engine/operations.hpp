// Made from lib/core/operations.ts by `npm run generate`. Do not edit.
// clang-format off
#pragma once

#include <cstddef>
#include <cstdint>
#include <safe_numbers/rounding.hpp>

// X(name, rule, its types, those with a lean kernel, whether it has policies, operands...). A set of
// types has a bit for each Type, and `Same` is the type that the rule is applied at.
#define SAFE_SYCL_RULES(X) \
  X(add, rules::add, 0xfff, 0xfff, true, Same, Same) \
  X(sub, rules::sub, 0xfff, 0xfff, true, Same, Same) \
  X(mul, rules::mul, 0xfff, 0xfff, true, Same, Same) \
  X(div, rules::div, 0xfff, 0xc00, true, Same, Same) \
  X(mod, rules::mod, 0x3ff, 0x0, true, Same, Same) \
  X(neg, rules::neg, 0xfe0, 0x0, false, Same) \
  X(abs, rules::abs, 0xfff, 0x0, false, Same) \
  X(mul_div, rules::mul_div, 0x3ff, 0x0, true, Same, Same, Same) \
  X(eq, rules::eq, 0xfff, 0x0, false, Same, Same) \
  X(ne, rules::ne, 0xfff, 0x0, false, Same, Same) \
  X(lt, rules::lt, 0xfff, 0x0, false, Same, Same) \
  X(le, rules::le, 0xfff, 0x0, false, Same, Same) \
  X(gt, rules::gt, 0xfff, 0x0, false, Same, Same) \
  X(ge, rules::ge, 0xfff, 0x0, false, Same, Same) \
  X(least, rules::least, 0xfff, 0x0, false, Same, Same) \
  X(greatest, rules::greatest, 0xfff, 0x0, false, Same, Same) \
  X(shl, rules::shl, 0x1f, 0x0, true, Same, Same) \
  X(shr, rules::shr, 0x1f, 0x0, true, Same, Same) \
  X(bit_and, rules::bit_and, 0x1f, 0x0, false, Same, Same) \
  X(bit_or, rules::bit_or, 0x1f, 0x0, false, Same, Same) \
  X(bit_xor, rules::bit_xor, 0x1f, 0x0, false, Same, Same) \
  X(bit_not, rules::bit_not, 0x1f, 0x0, false, Same) \
  X(has_single_bit, rules::has_single_bit, 0x1f, 0x0, false, Same) \
  X(bit_ceil, rules::bit_ceil, 0x1f, 0x0, false, Same) \
  X(bit_floor, rules::bit_floor, 0x1f, 0x0, false, Same) \
  X(bit_width, rules::bit_width, 0x1f, 0x0, false, Same) \
  X(popcount, rules::popcount, 0x1f, 0x0, false, Same) \
  X(countl_zero, rules::countl_zero, 0x1f, 0x0, false, Same) \
  X(countl_one, rules::countl_one, 0x1f, 0x0, false, Same) \
  X(countr_zero, rules::countr_zero, 0x1f, 0x0, false, Same) \
  X(countr_one, rules::countr_one, 0x1f, 0x0, false, Same) \
  X(rotl, rules::rotl, 0x1f, 0x0, false, Same, raw::i32) \
  X(rotr, rules::rotr, 0x1f, 0x0, false, Same, raw::i32) \
  X(byteswap, rules::byteswap, 0x3ff, 0x0, false, Same) \
  X(bitswap, rules::bitswap, 0x3ff, 0x0, false, Same) \
  X(identity, rules::identity, 0xfff, 0x0, false, Same) \
  X(isqrt, rules::isqrt, 0x1f, 0x0, false, Same) \
  X(is_power_10, rules::is_power_10, 0x1f, 0x0, false, Same) \
  X(ilog2, rules::ilog2, 0x1f, 0x0, false, Same) \
  X(ilog10, rules::ilog10, 0x1f, 0x0, false, Same) \
  X(ilog, rules::ilog, 0x1f, 0x0, false, Same, Same) \
  X(ipow, rules::ipow, 0x1f, 0x0, false, Same, Same) \
  X(abs_diff, rules::abs_diff, 0x3ff, 0x0, false, Same, Same) \
  X(div_ceil, rules::div_ceil, 0x3ff, 0x0, false, Same, Same) \
  X(next_multiple_of, rules::next_multiple_of, 0x3ff, 0x0, false, Same, Same) \
  X(gcd, rules::gcd, 0x3ff, 0x0, false, Same, Same) \
  X(lcm, rules::lcm, 0x3ff, 0x0, false, Same, Same) \
  X(midpoint, rules::midpoint, 0x3ff, 0x0, false, Same, Same) \
  X(sin, rules::sin, 0xc00, 0x0, false, Same) \
  X(cos, rules::cos, 0xc00, 0x0, false, Same) \
  X(tan, rules::tan, 0xc00, 0x0, false, Same) \
  X(asin, rules::asin, 0xc00, 0x0, false, Same) \
  X(acos, rules::acos, 0xc00, 0x0, false, Same) \
  X(atan, rules::atan, 0xc00, 0x0, false, Same) \
  X(atan2, rules::atan2, 0xc00, 0x0, false, Same, Same) \
  X(sinh, rules::sinh, 0xc00, 0x0, false, Same) \
  X(cosh, rules::cosh, 0xc00, 0x0, false, Same) \
  X(tanh, rules::tanh, 0xc00, 0x0, false, Same) \
  X(asinh, rules::asinh, 0xc00, 0x0, false, Same) \
  X(acosh, rules::acosh, 0xc00, 0x0, false, Same) \
  X(atanh, rules::atanh, 0xc00, 0x0, false, Same) \
  X(exp, rules::exp, 0xc00, 0x0, false, Same) \
  X(exp2, rules::exp2, 0xc00, 0x0, false, Same) \
  X(expm1, rules::expm1, 0xc00, 0x0, false, Same) \
  X(log, rules::log, 0xc00, 0x0, false, Same) \
  X(log2, rules::log2, 0xc00, 0x0, false, Same) \
  X(log10, rules::log10, 0xc00, 0x0, false, Same) \
  X(log1p, rules::log1p, 0xc00, 0x0, false, Same) \
  X(logb, rules::logb, 0xc00, 0x0, false, Same) \
  X(sqrt, rules::sqrt, 0xc00, 0x0, false, Same) \
  X(cbrt, rules::cbrt, 0xc00, 0x0, false, Same) \
  X(pow, rules::pow, 0xc00, 0x0, false, Same, Same) \
  X(hypot, rules::hypot, 0xc00, 0x0, false, Same, Same) \
  X(erf, rules::erf, 0xc00, 0x0, false, Same) \
  X(erfc, rules::erfc, 0xc00, 0x0, false, Same) \
  X(tgamma, rules::tgamma, 0xc00, 0x0, false, Same) \
  X(lgamma, rules::lgamma, 0xc00, 0x0, false, Same) \
  X(floor, rules::floor, 0xc00, 0x0, false, Same) \
  X(ceil, rules::ceil, 0xc00, 0x0, false, Same) \
  X(trunc, rules::trunc, 0xc00, 0x0, false, Same) \
  X(round, rules::round, 0xc00, 0x0, false, Same) \
  X(nearbyint, rules::nearbyint, 0xc00, 0x0, false, Same) \
  X(rint, rules::rint, 0xc00, 0x0, false, Same) \
  X(fabs, rules::fabs, 0xc00, 0x0, false, Same) \
  X(fmod, rules::fmod, 0xc00, 0x0, false, Same, Same) \
  X(remainder, rules::remainder, 0xc00, 0x0, false, Same, Same) \
  X(fdim, rules::fdim, 0xc00, 0x0, false, Same, Same) \
  X(fmin, rules::fmin, 0xc00, 0x0, false, Same, Same) \
  X(fmax, rules::fmax, 0xc00, 0x0, false, Same, Same) \
  X(copysign, rules::copysign, 0xc00, 0x0, false, Same, Same) \
  X(nextafter, rules::nextafter, 0xc00, 0x0, false, Same, Same) \
  X(fma, rules::fma, 0xc00, 0x0, false, Same, Same, Same) \
  X(ldexp, rules::ldexp, 0xc00, 0x0, false, Same, raw::i32) \
  X(scalbn, rules::scalbn, 0xc00, 0x0, false, Same, raw::i32) \
  X(scalbln, rules::scalbln, 0xc00, 0x0, false, Same, raw::i64) \
  X(lround, rules::lround, 0xc00, 0x0, false, Same) \
  X(llround, rules::llround, 0xc00, 0x0, false, Same) \
  X(lrint, rules::lrint, 0xc00, 0x0, false, Same) \
  X(llrint, rules::llrint, 0xc00, 0x0, false, Same) \
  X(ilogb, rules::ilogb, 0xc00, 0x0, false, Same) \
  X(fpclassify, rules::fpclassify, 0xc00, 0x0, false, Same) \
  X(isnan, rules::isnan, 0xc00, 0x0, false, Same) \
  X(isinf, rules::isinf, 0xc00, 0x0, false, Same) \
  X(isfinite, rules::isfinite, 0xc00, 0x0, false, Same) \
  X(isnormal, rules::isnormal, 0xc00, 0x0, false, Same) \
  X(signbit, rules::signbit, 0xc00, 0x0, false, Same) \
  X(isunordered, rules::isunordered, 0xc00, 0x0, false, Same, Same) \
  X(isgreater, rules::isgreater, 0xc00, 0x0, false, Same, Same) \
  X(isgreaterequal, rules::isgreaterequal, 0xc00, 0x0, false, Same, Same) \
  X(isless, rules::isless, 0xc00, 0x0, false, Same, Same) \
  X(islessequal, rules::islessequal, 0xc00, 0x0, false, Same, Same) \
  X(islessgreater, rules::islessgreater, 0xc00, 0x0, false, Same, Same) \
  X(widening_add, rules::widening_add, 0x1ef, 0x0, false, Same, Same) \
  X(widening_mul, rules::widening_mul, 0x1ef, 0x0, false, Same, Same) \
  X(trimmed_number, rules::trimmed_number, 0x1f, 0x0, false, Same) \
  X(number_of_removed_zeros, rules::number_of_removed_zeros, 0x1f, 0x0, false, Same) \
  X(convert_to_u8, rules::convert<raw::u8>, 0xffe, 0x0, false, Same) \
  X(convert_to_u16, rules::convert<raw::u16>, 0xffd, 0x0, false, Same) \
  X(convert_to_u32, rules::convert<raw::u32>, 0xffb, 0x0, false, Same) \
  X(convert_to_u64, rules::convert<raw::u64>, 0xff7, 0x0, false, Same) \
  X(convert_to_u128, rules::convert<raw::u128>, 0xfef, 0x0, false, Same) \
  X(convert_to_i8, rules::convert<raw::i8>, 0xfdf, 0x0, false, Same) \
  X(convert_to_i16, rules::convert<raw::i16>, 0xfbf, 0x0, false, Same) \
  X(convert_to_i32, rules::convert<raw::i32>, 0xf7f, 0x0, false, Same) \
  X(convert_to_i64, rules::convert<raw::i64>, 0xeff, 0x0, false, Same) \
  X(convert_to_i128, rules::convert<raw::i128>, 0xdff, 0x0, false, Same) \
  X(convert_to_f32, rules::convert<raw::f32>, 0xbff, 0x0, false, Same) \
  X(convert_to_f64, rules::convert<raw::f64>, 0x7ff, 0x0, false, Same) \
  X(convert_rounded_to_u8, rules::convert_rounded<raw::u8>, 0xc00, 0x0, false, Same) \
  X(convert_rounded_to_u16, rules::convert_rounded<raw::u16>, 0xc00, 0x0, false, Same) \
  X(convert_rounded_to_u32, rules::convert_rounded<raw::u32>, 0xc00, 0x0, false, Same) \
  X(convert_rounded_to_u64, rules::convert_rounded<raw::u64>, 0xc00, 0x0, false, Same) \
  X(convert_rounded_to_u128, rules::convert_rounded<raw::u128>, 0xc00, 0x0, false, Same) \
  X(convert_rounded_to_i8, rules::convert_rounded<raw::i8>, 0xc00, 0x0, false, Same) \
  X(convert_rounded_to_i16, rules::convert_rounded<raw::i16>, 0xc00, 0x0, false, Same) \
  X(convert_rounded_to_i32, rules::convert_rounded<raw::i32>, 0xc00, 0x0, false, Same) \
  X(convert_rounded_to_i64, rules::convert_rounded<raw::i64>, 0xc00, 0x0, false, Same) \
  X(convert_rounded_to_i128, rules::convert_rounded<raw::i128>, 0xc00, 0x0, false, Same)

#define SAFE_SYCL_TYPES(X) X(u8) X(u16) X(u32) X(u64) X(u128) X(i8) X(i16) X(i32) X(i64) X(i128) X(f32) X(f64)

namespace safe_sycl::engine {

enum class Type : std::int64_t { u8, u16, u32, u64, u128, i8, i16, i32, i64, i128, f32, f64 };
enum class Policy : std::int64_t { throwing, saturating, wrapping, overflowing, checked };

inline constexpr std::size_t type_count = 12;
inline constexpr std::size_t policy_count = 5;
inline constexpr std::size_t rounding_count = 7;

static_assert(static_cast<int>(safe_numbers::rounding::toward_zero) == 0);
static_assert(static_cast<int>(safe_numbers::rounding::floor) == 1);
static_assert(static_cast<int>(safe_numbers::rounding::ceiling) == 2);
static_assert(static_cast<int>(safe_numbers::rounding::half_away_from_zero) == 3);
static_assert(static_cast<int>(safe_numbers::rounding::half_to_even) == 4);
static_assert(static_cast<int>(safe_numbers::rounding::away_from_zero) == 5);
static_assert(static_cast<int>(safe_numbers::rounding::half_toward_zero) == 6);

}  // namespace safe_sycl::engine
