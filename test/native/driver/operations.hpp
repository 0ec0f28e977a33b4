// Every operation of the public interface, under the name that the model in ../model gives it.
#pragma once

#include <optional>
#include <safe_numbers.hpp>
#include <utility>

namespace driver {

using namespace safe_numbers;

template <class... Types>
struct type_list {};
using types_without_double = type_list<u8, u16, u32, u64, u128, i8, i16, i32, i64, i128, f32>;

template <class T>
inline constexpr auto type_name = detail::name_of<typename T::basis_type>;

template <class T>
struct operands {
  T a, b, c;
  rounding mode;
};

#define OPERATION(name, ...)                       \
  visit(name, [](operands<T> given) {              \
    [[maybe_unused]] auto [a, b, c, mode] = given; \
    return __VA_ARGS__;                            \
  })
#define UNARY(function) OPERATION(#function, function(a))
#define BINARY(function) OPERATION(#function, function(a, b))
#define POLICIES(op)        \
  BINARY(saturating_##op);  \
  BINARY(overflowing_##op); \
  BINARY(checked_##op)

template <class T, class Visit>
void unsigned_operations(Visit visit) {
  OPERATION("shl", a << b);
  OPERATION("shr", a >> b);
  OPERATION("bit_and", a & b);
  OPERATION("bit_or", a | b);
  OPERATION("bit_xor", a ^ b);
  OPERATION("bit_not", ~a);
  POLICIES(shl);
  POLICIES(shr);
  OPERATION("rotl", rotl(a, static_cast<std::int32_t>(detail::raw_of(b))));
  OPERATION("rotr", rotr(a, static_cast<std::int32_t>(detail::raw_of(b))));
  OPERATION("trimmed_number", remove_trailing_zeros(a).trimmed_number);
  OPERATION("number_of_removed_zeros", remove_trailing_zeros(a).number_of_removed_zeros);
  UNARY(has_single_bit), UNARY(bit_ceil), UNARY(bit_floor), UNARY(bit_width), UNARY(popcount);
  UNARY(countl_zero), UNARY(countl_one), UNARY(countr_zero), UNARY(countr_one);
  UNARY(isqrt), UNARY(is_power_2), UNARY(is_power_10), UNARY(ilog2), UNARY(ilog10);
  BINARY(ilog), BINARY(ipow);
}

template <class T, class Visit>
void integer_operations(Visit visit) {
  using raw = typename T::basis_type;
  constexpr raw top = static_cast<raw>(detail::max_of<raw> - 27);
  using narrowed = basic_bounded<detail::family_for<raw>,
                                 detail::is_signed<raw> ? detail::min_of<raw> : raw{10}, top>;

  OPERATION("mod", a % b);
  OPERATION("increment", ++a);
  OPERATION("decrement", --a);
  POLICIES(add);
  POLICIES(sub);
  POLICIES(mul);
  POLICIES(div);
  POLICIES(mod);
  UNARY(byteswap), UNARY(bitswap);
  BINARY(abs_diff), BINARY(div_ceil), BINARY(next_multiple_of);
  BINARY(gcd), BINARY(lcm), BINARY(midpoint);
  OPERATION("mul_div", mul_div(a, b, c, mode));
  OPERATION("bounded_add", narrowed{a} + narrowed{b});
  OPERATION("bounded_sub", narrowed{a} - narrowed{b});
  OPERATION("bounded_mul", narrowed{a} * narrowed{b});
  OPERATION("bounded_div", narrowed{a} / narrowed{b});
  OPERATION("bounded_mod", narrowed{a} % narrowed{b});
  if constexpr (sizeof(T) <= 8) BINARY(widening_add), BINARY(widening_mul);
  if constexpr (detail::is_signed<raw>) {
    OPERATION("neg", -a);
    OPERATION("bounded_neg", -narrowed{a});
  } else {
    unsigned_operations<T>(visit);
  }
}

template <class T, class Visit>
void float_operations(Visit visit) {
  using raw = typename T::basis_type;
  using narrowed = bounded_float<raw{-2}, raw{1000}>;

  BINARY(overflowing_add), BINARY(overflowing_sub), BINARY(overflowing_mul),
      BINARY(overflowing_div);
  OPERATION("bounded_add", narrowed{a} + narrowed{b});
  OPERATION("bounded_div", narrowed{a} / narrowed{b});
  UNARY(sin), UNARY(cos), UNARY(tan), UNARY(asin), UNARY(acos), UNARY(atan);
  UNARY(sinh), UNARY(cosh), UNARY(tanh), UNARY(asinh), UNARY(acosh), UNARY(atanh);
  UNARY(exp), UNARY(exp2), UNARY(expm1), UNARY(log), UNARY(log2), UNARY(log10), UNARY(log1p);
  UNARY(logb), UNARY(sqrt), UNARY(cbrt), UNARY(erf), UNARY(erfc), UNARY(tgamma), UNARY(lgamma);
  UNARY(floor), UNARY(ceil), UNARY(trunc), UNARY(round), UNARY(nearbyint), UNARY(rint), UNARY(fabs);
  UNARY(lround), UNARY(llround), UNARY(lrint), UNARY(llrint), UNARY(ilogb);
  UNARY(isnan), UNARY(isinf), UNARY(isfinite), UNARY(isnormal), UNARY(signbit);
  BINARY(atan2), BINARY(pow), BINARY(hypot), BINARY(fmod), BINARY(remainder), BINARY(fdim);
  BINARY(fmin), BINARY(fmax), BINARY(copysign), BINARY(nextafter), BINARY(isunordered);
  BINARY(isless), BINARY(islessequal), BINARY(isgreater), BINARY(isgreaterequal);
  BINARY(islessgreater);
  OPERATION("fma", fma(a, b, c));
  OPERATION("ldexp", ldexp(a, 100));
  OPERATION("scalbn", scalbn(a, i8{-3}));
  OPERATION("scalbln", scalbln(a, std::int64_t{1} << 40));
}

template <class T, class To, class Visit>
void conversions(Visit visit) {
  OPERATION((detail::text<"to_", type_name<To>>()), numeric_cast<To>(a));
  if constexpr (detail::safe_float<T> && detail::safe_integer<To>) {
    OPERATION((detail::text<"round_to_", type_name<To>>()), numeric_cast<To>(a, mode));
  }
}

// The conversion to f64 comes last, so that a kernel can leave it out and hold no double at all.
template <class T, bool WithDouble = true, class Visit>
void for_each_operation(Visit visit) {
  OPERATION("add", a + b);
  OPERATION("sub", a - b);
  OPERATION("mul", a * b);
  OPERATION("div", a / b);
  OPERATION("compare", (a < b) | (a <= b) << 1 | (a == b) << 2 | (a != b) << 3 | (a >= b) << 4 |
                           (a > b) << 5 | (a <=> b < 0) << 6 | (a <=> b == 0) << 7 |
                           (a <=> b > 0) << 8);
  UNARY(abs);
  if constexpr (detail::safe_float<T>) {
    float_operations<T>(visit);
  } else {
    integer_operations<T>(visit);
  }
  [&]<class... To>(type_list<To...>) { (conversions<T, To>(visit), ...); }(types_without_double{});
  if constexpr (WithDouble) conversions<T, f64>(visit);
}

}  // namespace driver
