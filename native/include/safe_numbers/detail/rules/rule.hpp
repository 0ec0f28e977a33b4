// A rule is the single statement of one operation, on unchecked types, for host and device alike.
// Operators, policy functions and built-in kernels only apply rules. A rule is a struct of static
// function templates that all take the operands:
//
//   apply      outcome<R>  the result, and whether it failed. Never traps, whatever the operands.
//   explain    failure     why it failed. Absent if it cannot fail.
//   saturate   R           what the saturating policy gives instead. Optional.
//   undefined  bool        it failed with no value to wrap or clamp: a zero divisor. Optional.
//
// `explain` and `saturate` may be evaluated, and ignored, for operands that did not fail.
#pragma once

#include <safe_numbers/detail/failure.hpp>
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

template <class Rule, class... Operands>
SAFE_NUMBERS_INLINE constexpr bool is_undefined([[maybe_unused]] Operands... operands) {
  if constexpr (requires { Rule::undefined(operands...); }) {
    return Rule::undefined(operands...);
  } else {
    return false;
  }
}

}  // namespace safe_numbers::detail
