// Conversion between any two raw types. A float is taken apart by its bits, because casting one
// that is out of range is undefined, and devices cannot cast to 128 bits at all.
#pragma once

#include <bit>
#include <safe_numbers/detail/rules/round.hpp>
#include <type_traits>

namespace safe_numbers::detail::rules {

template <class From, class To, fixed_text Problem>
constexpr failure bad_conversion() {
  return {error_kind::domain,
          text<Problem, " in ", name_of<From>, " to ", name_of<To>, " conversion">()};
}

template <class To, raw_number From>
SAFE_NUMBERS_INLINE constexpr failure does_not_fit(From x) {
  if constexpr (raw_float<From>) {
    if (is_nan(x)) return bad_conversion<From, To, "NaN">();
  }
  return is_negative(x) ? bad_conversion<From, To, "Underflow">()
                        : bad_conversion<From, To, "Overflow">();
}

template <class To>
struct rounded_float {
  To value;  // the nearest limit if out of range, and zero for NaN
  bool out_of_range;
  bool inexact;
};

template <raw_integer To, raw_float From>
SAFE_NUMBERS_INLINE constexpr rounded_float<To> round_float(From x, rounding mode) {
  using word = unsigned_t<From>;
  using size = std::conditional_t<(sizeof(To) > sizeof(From)), unsigned_t<To>, word>;
  constexpr int digits = fraction_bits<From> + 1;
  constexpr int most_left = bits_of<size> - digits;
  constexpr word leading_one = word{1} << fraction_bits<From>;

  // x is significand * 2^scale. Subnormals get a scale that is one too low, which cannot matter:
  // everything below one quarter rounds alike.
  const word bits = magnitude_bits(x);
  const word significand = (bits & (leading_one - 1)) | (bits >= leading_one ? leading_one : 0);
  const int scale =
      static_cast<int>(bits >> fraction_bits<From>) - exponent_bias<From> - fraction_bits<From>;
  const int right = scale >= 0 ? 0 : -scale > digits ? digits + 1 : -scale;
  const int left = scale <= 0 ? 0 : scale > most_left ? most_left : scale;

  const word unit = word{1} << right;
  const word whole = significand >> right;
  const word rest = significand & (unit - 1);
  const bool negative = is_negative(x);
  const word rounded = whole + (rounds_away(mode, negative, whole, rest, unit) ? 1 : 0);
  const auto fitted = from_magnitude<To>(static_cast<size>(rounded) << left, negative);
  const bool failed = either(fitted.failed, scale > most_left);
  const To limit = is_nan(x) ? To{0} : nearest_limit<To>(negative);
  return {failed ? limit : fitted.value, failed, rest != 0};
}

// For Arm, Clang 20 vectorises a conversion from 64 bits to f32 as one to f64 and then one to f32,
// which rounds twice. So a number that f64 cannot hold has its low bits gathered into one first.
template <raw_float To, class From>
SAFE_NUMBERS_INLINE constexpr To nearest_float(From x) {
#if defined(__aarch64__) && defined(__clang__)
  if constexpr (raw_integer<From> && sizeof(From) == 8 && sizeof(To) == 4) {
    constexpr From low = 0x7ff;
    if (magnitude(x) >> 53 != 0) x = (x | ((x & low) + low)) & ~low;
  }
#endif
  return static_cast<To>(x);
}

// Keeps the leading 64 bits, the last of them set if any lower one is, so that the hardware's one
// rounding is the right one. The exponent then makes up for the bits that were cut.
template <raw_float To, raw_integer From>
SAFE_NUMBERS_INLINE constexpr To wide_to_float(From x) {
  const auto size = magnitude(x);
  const int cut = 64 - leading_zeros(size.high);
  const auto kept = size >> cut;
  const auto top = nearest_float<To>(kept.low | (kept << cut != size ? 1U : 0U));
  return with_sign<To>(bits_in(top) + (static_cast<unsigned_t<To>>(cut) << fraction_bits<To>),
                       is_negative(x));
}

template <class To>
struct convert {
  template <raw_number From>
  SAFE_NUMBERS_INLINE static constexpr outcome<To> apply(From x) {
    if constexpr (raw_integer<From> && raw_integer<To>) {
      const auto value = static_cast<To>(x);
      return {value, either(static_cast<From>(value) != x, is_negative(value) != is_negative(x))};
    } else if constexpr (raw_integer<To>) {
      const auto result = round_float<To>(x, rounding::toward_zero);
      return {result.value, either(result.out_of_range, result.inexact)};
    } else if constexpr (is_wide<From>) {
      const To value = wide_to_float<To>(x);
      return {value, !is_finite(value)};
    } else if constexpr (raw_float<From> && sizeof(From) > sizeof(To)) {
      const auto value = static_cast<To>(x);
      return {value, both(is_finite(x), !is_finite(value))};
    } else {
      return {nearest_float<To>(x)};
    }
  }

  template <raw_number From>
  SAFE_NUMBERS_INLINE static constexpr failure explain(From x) {
    if constexpr (raw_float<From> && raw_integer<To>) {
      if (!round_float<To>(x, rounding::toward_zero).out_of_range) {
        return bad_conversion<From, To, "Fraction lost">();
      }
    }
    return does_not_fit<To>(x);
  }

  template <raw_integer From>
    requires raw_integer<To>
  SAFE_NUMBERS_INLINE static constexpr To saturate(From x) {
    return nearest_limit<To>(is_negative(x));
  }
};

template <class To>
struct convert_rounded {
  template <raw_float From>
    requires raw_integer<To>
  SAFE_NUMBERS_INLINE static constexpr outcome<To> apply(From x, rounding mode) {
    const auto result = round_float<To>(x, mode);
    return {result.value, result.out_of_range};
  }

  template <raw_float From>
  SAFE_NUMBERS_INLINE static constexpr failure explain(From x, rounding /*mode*/) {
    return does_not_fit<To>(x);
  }
};

}  // namespace safe_numbers::detail::rules
