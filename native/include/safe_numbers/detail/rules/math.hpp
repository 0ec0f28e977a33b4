// The functions of <cmath>. Only the result is judged: infinity and NaN are errors.
//
// A library function's name is never followed by a parenthesis here, in case it is also a macro.
#pragma once

#include <concepts>
#include <cstdint>
#include <safe_numbers/detail/rules/arithmetic.hpp>
#include <safe_numbers/detail/rules/bits.hpp>
#include <safe_numbers/detail/rules/convert.hpp>

// A device has no C library, only the SYCL built-ins.
#if defined(SAFE_NUMBERS_DETAIL_ON_DEVICE) && !defined(SAFE_NUMBERS_DETAIL_HOST_KERNELS)
namespace safe_numbers::detail {
namespace library = ::sycl;
}
#else
#include <cmath>
namespace safe_numbers::detail {
namespace library = ::std;
}
#endif

namespace safe_numbers::detail::rules {

// `Self::ieee` gives the unjudged result.
template <class Self, fixed_text Name>
struct math_function {
  template <raw_float T, class... Others>
    requires requires(T x, Others... others) { Self::ieee(x, others...); }
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T x, Others... others) {
    const T result = Self::ieee(x, others...);
    return {result, !is_finite(result)};
  }

  template <raw_float T, class... Others>
  SAFE_NUMBERS_INLINE static constexpr failure explain(T x, Others... others) {
    return not_finite<Name>(Self::ieee(x, others...));
  }
};

#define SAFE_NUMBERS_DETAIL_LIBRARY_RULE(name, function, arity) \
  struct name : math_function<name, #name> {                    \
    template <raw_float T, std::same_as<T>... Others>           \
      requires(sizeof...(Others) + 1 == arity)                  \
    SAFE_NUMBERS_INLINE static T ieee(T x, Others... others) {  \
      SAFE_NUMBERS_DETAIL_EXACT_FLOATS                          \
      return (library::function)(x, others...);                 \
    }                                                           \
  }
#define SAFE_NUMBERS_DETAIL_UNARY(name) SAFE_NUMBERS_DETAIL_LIBRARY_RULE(name, name, 1)
#define SAFE_NUMBERS_DETAIL_BINARY(name) SAFE_NUMBERS_DETAIL_LIBRARY_RULE(name, name, 2)

SAFE_NUMBERS_DETAIL_UNARY(sin);
SAFE_NUMBERS_DETAIL_UNARY(cos);
SAFE_NUMBERS_DETAIL_UNARY(tan);
SAFE_NUMBERS_DETAIL_UNARY(asin);
SAFE_NUMBERS_DETAIL_UNARY(acos);
SAFE_NUMBERS_DETAIL_UNARY(atan);
SAFE_NUMBERS_DETAIL_UNARY(sinh);
SAFE_NUMBERS_DETAIL_UNARY(cosh);
SAFE_NUMBERS_DETAIL_UNARY(tanh);
SAFE_NUMBERS_DETAIL_UNARY(asinh);
SAFE_NUMBERS_DETAIL_UNARY(atanh);
SAFE_NUMBERS_DETAIL_UNARY(exp);
SAFE_NUMBERS_DETAIL_UNARY(exp2);
SAFE_NUMBERS_DETAIL_UNARY(expm1);
SAFE_NUMBERS_DETAIL_UNARY(log);
SAFE_NUMBERS_DETAIL_UNARY(log2);
SAFE_NUMBERS_DETAIL_UNARY(log10);
SAFE_NUMBERS_DETAIL_UNARY(log1p);
SAFE_NUMBERS_DETAIL_UNARY(logb);
SAFE_NUMBERS_DETAIL_UNARY(sqrt);
SAFE_NUMBERS_DETAIL_UNARY(cbrt);
SAFE_NUMBERS_DETAIL_UNARY(erf);
SAFE_NUMBERS_DETAIL_UNARY(erfc);
SAFE_NUMBERS_DETAIL_UNARY(tgamma);
SAFE_NUMBERS_DETAIL_UNARY(lgamma);
SAFE_NUMBERS_DETAIL_UNARY(floor);
SAFE_NUMBERS_DETAIL_UNARY(ceil);
SAFE_NUMBERS_DETAIL_UNARY(trunc);
SAFE_NUMBERS_DETAIL_UNARY(round);
SAFE_NUMBERS_DETAIL_UNARY(rint);
SAFE_NUMBERS_DETAIL_BINARY(atan2);
SAFE_NUMBERS_DETAIL_BINARY(pow);
SAFE_NUMBERS_DETAIL_BINARY(fmod);
SAFE_NUMBERS_DETAIL_BINARY(remainder);
SAFE_NUMBERS_DETAIL_BINARY(fdim);
SAFE_NUMBERS_DETAIL_BINARY(nextafter);
SAFE_NUMBERS_DETAIL_LIBRARY_RULE(fma, fma, 3);
// SYCL has no nearbyint, which differs from rint only in a status flag.
SAFE_NUMBERS_DETAIL_LIBRARY_RULE(nearbyint, rint, 1);

#undef SAFE_NUMBERS_DETAIL_BINARY
#undef SAFE_NUMBERS_DETAIL_UNARY
#undef SAFE_NUMBERS_DETAIL_LIBRARY_RULE

struct fabs : math_function<fabs, "fabs"> {
  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr T ieee(T x) {
    return with_sign<T>(magnitude_bits(x), false);
  }
};

// musl gives a finite number for some operands far below zero, but NaN for zero, as all do.
struct acosh : math_function<acosh, "acosh"> {
  template <raw_float T>
  SAFE_NUMBERS_INLINE static T ieee(T x) {
    SAFE_NUMBERS_DETAIL_EXACT_FLOATS
    return (library::acosh)(x < 0 ? T{0} : x);
  }
};

// A side too short to matter is left out: NVIDIA's last-place error would overflow at the maximum.
struct hypot : math_function<hypot, "hypot"> {
  template <raw_float T>
  SAFE_NUMBERS_INLINE static T ieee(T a, T b) {
    constexpr auto far = unsigned_t<T>{fraction_bits<T> / 2 + 2} << fraction_bits<T>;
    const auto x = magnitude_bits(a);
    const auto y = magnitude_bits(b);
    const T longer = with_sign<T>(x < y ? y : x, false);
    return both(is_finite(longer), (x < y ? y - x : x - y) > far) ? longer : (library::hypot)(a, b);
  }
};

struct copysign : math_function<copysign, "copysign"> {
  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr T ieee(T size, T sign) {
    return with_sign<T>(magnitude_bits(size), is_negative(sign));
  }
};

// Libraries disagree about zeros and signalling NaNs. Here -0 is below +0 and any NaN is skipped.
template <bool Largest, fixed_text Name>
struct extreme : math_function<extreme<Largest, Name>, Name> {
  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr T ieee(T a, T b) {
    const bool a_is_lower = rank(a) == rank(b) ? is_negative(a) : rank(a) < rank(b);
    return either(is_nan(b), both(!is_nan(a), a_is_lower != Largest)) ? a : b;
  }
};

struct fmin : extreme<false, "fmin"> {};
struct fmax : extreme<true, "fmax"> {};

template <class Exponent, fixed_text Name>
struct scaling : math_function<scaling<Exponent, Name>, Name> {
  template <raw_float T>
  SAFE_NUMBERS_INLINE static T ieee(T x, Exponent exponent) {
    SAFE_NUMBERS_DETAIL_EXACT_FLOATS
    // Enough to take any finite value to zero or infinity, and safe to add to another exponent.
    constexpr Exponent far = 4 * exponent_bias<T>;
    const Exponent limited = exponent > far ? far : exponent < -far ? -far : exponent;
    return (library::ldexp)(x, static_cast<int>(limited));
  }
};

struct ldexp : scaling<std::int32_t, "ldexp"> {};
struct scalbn : scaling<std::int32_t, "scalbn"> {};
struct scalbln : scaling<std::int64_t, "scalbln"> {};

template <rounding Mode, fixed_text Name>
struct to_nearest_integer {
  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr outcome<std::int64_t> apply(T x) {
    return convert_rounded<std::int64_t>::apply(x, Mode);
  }

  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr failure explain(T x) {
    return is_finite(x) ? out_of_range<T, Name>(is_negative(x)) : outside_domain<T, Name>();
  }
};

struct lround : to_nearest_integer<rounding::half_away_from_zero, "lround"> {};
struct llround : to_nearest_integer<rounding::half_away_from_zero, "llround"> {};
struct lrint : to_nearest_integer<rounding::half_to_even, "lrint"> {};
struct llrint : to_nearest_integer<rounding::half_to_even, "llrint"> {};

struct ilogb {
  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr outcome<std::int32_t> apply(T x) {
    const auto bits = magnitude_bits(x);
    const auto stored = static_cast<std::int32_t>(bits >> fraction_bits<T>);
    const auto biased = stored != 0 ? stored : bit_width::apply(bits).value - fraction_bits<T>;
    const bool failed = either(is_zero(x), !is_finite(x));
    return {failed ? 0 : biased - exponent_bias<T>, failed};
  }

  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr failure explain(T /*x*/) {
    return outside_domain<T, "ilogb">();
  }
};

}  // namespace safe_numbers::detail::rules
