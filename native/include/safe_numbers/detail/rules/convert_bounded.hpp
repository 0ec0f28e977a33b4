// Conversion into and out of a bounded type.
#pragma once

#include <safe_numbers/detail/rules/bounded.hpp>
#include <safe_numbers/detail/rules/convert.hpp>

namespace safe_numbers::detail::rules {

// Out of a bounded type, to a plain one of the same family.
template <class To>
struct convert_from_bounded : convert<To> {
  template <raw_number From>
  SAFE_NUMBERS_INLINE static constexpr failure explain(From /*x*/) {
    if constexpr (raw_float<From>) {
      return {error_kind::overflow, text<"bounded_float narrowing conversion overflow">()};
    } else {
      return {error_kind::domain, text<family_of<From>, " conversion overflow">()};
    }
  }
};

// Into the limits lo and hi. The source is judged as it is, before it is cut or rounded to fit.
struct convert_into_bounds {
  template <raw_number To, raw_number From>
  SAFE_NUMBERS_INLINE static constexpr bool outside(To lo, To hi, From x) {
    if constexpr (raw_float<To> && raw_float<From> && sizeof(From) > sizeof(To)) {
      return within_bounds::apply<From>(lo, hi, x).failed;
    } else {
      const auto converted = convert<To>::apply(x);
      bool beyond = either(converted.failed, within_bounds::apply(lo, hi, converted.value).failed);
      if constexpr (raw_float<To> && raw_integer<From>) {
        // An integer just past a limit may have been rounded onto it.
        const auto least = convert<From>::apply(lo);
        const auto most = convert<From>::apply(hi);
        beyond = beyond || (!least.failed && x < least.value) || (!most.failed && most.value < x);
      }
      return beyond;
    }
  }

  template <raw_number To, raw_number From>
  SAFE_NUMBERS_INLINE static constexpr outcome<To> apply(To lo, To hi, From x) {
    const auto converted = convert<To>::apply(x);
    const bool failed = either(outside(lo, hi, x), converted.failed);
    return {failed ? lo : converted.value, failed};
  }

  template <raw_number To, raw_number From>
  SAFE_NUMBERS_INLINE static constexpr failure explain(To lo, To hi, From x) {
    if constexpr (raw_float<To>) {
      if (!outside(lo, hi, x)) return convert_from_bounded<To>::explain(lo);
    } else if constexpr (raw_float<From>) {
      if (round_float<To>(x, rounding::toward_zero).inexact) return convert<To>::explain(x);
    }
    return within_bounds::explain(lo, hi, convert<To>::apply(x).value);
  }
};

}  // namespace safe_numbers::detail::rules
