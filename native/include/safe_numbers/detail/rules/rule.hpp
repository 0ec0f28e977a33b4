// A rule is the single statement of one operation, on unchecked types, for host and device alike.
// Operators, policy functions and built-in kernels only apply rules. A rule is a struct of static
// function templates that all take the operands:
//
//   apply      outcome<R>  the result, and whether it failed. Never traps, whatever the operands.
//   explain    failure     why it failed. Absent if it cannot fail.
//   saturate   R           what the saturating policy gives instead. Optional.
//   undefined  bool        it failed with no value to wrap or clamp: a zero divisor. Optional.
//   fallback   R           what a custom handler is offered, if not the value of `apply`. Optional.
//
// `explain` and `saturate` may be evaluated, and ignored, for operands that did not fail. A rule
// whose `explain` is never needed for unsigned operands says so with `fails_only_if_signed`.
#pragma once

#include <safe_numbers/detail/failure.hpp>
#include <safe_numbers/detail/float_bits.hpp>
#include <safe_numbers/detail/raw.hpp>
#include <safe_numbers/detail/text.hpp>

namespace safe_numbers::detail {

template <class T>
struct outcome {
  T value;  // defined even on failure: wrapped, the dividend, or the raw IEEE result
  bool failed = false;
};

template <class T, fixed_text Operation>
constexpr failure out_of_range(bool below) {
  if (below) {
    return {error_kind::underflow, text<"Underflow detected in ", name_of<T>, " ", Operation>()};
  }
  return {error_kind::overflow, text<"Overflow detected in ", name_of<T>, " ", Operation>()};
}

template <class T, fixed_text Function>
constexpr failure outside_domain() {
  return {error_kind::domain, text<"Domain error detected in ", name_of<T>, " ", Function>()};
}

// For an integer rule that can only fail by passing the maximum.
template <fixed_text Operation>
struct overflows_only {
  template <raw_integer T, class... Others>
  SAFE_NUMBERS_INLINE static constexpr failure explain(T /*first*/, Others... /*others*/) {
    return out_of_range<T, Operation>(false);
  }

  template <raw_integer T, class... Others>
  SAFE_NUMBERS_INLINE static constexpr T saturate(T /*first*/, Others... /*others*/) {
    return T{max_of<T>};
  }
};

// All that infinity and NaN can mean in the result of a float function.
template <fixed_text Function, raw_float T>
SAFE_NUMBERS_INLINE constexpr failure not_finite(T result) {
  return is_nan(result) ? outside_domain<T, Function>()
                        : out_of_range<T, Function>(is_negative(result));
}

// A NaN among values of which the least or the greatest is wanted.
template <class T>
constexpr failure unordered() {
  return {error_kind::nan_operation,
          text<"Operation with NAN detected in ", name_of<T>, " comparison">()};
}

template <class Rule, class... Operands>
SAFE_NUMBERS_INLINE constexpr bool is_undefined([[maybe_unused]] Operands... operands) {
  if constexpr (requires { Rule::undefined(operands...); }) {
    return Rule::undefined(operands...);
  } else {
    return false;
  }
}

}  // namespace safe_numbers::detail
