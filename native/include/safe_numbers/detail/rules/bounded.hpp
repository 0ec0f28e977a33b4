// Limits on a value, inclusive, as the first two operands. A failure yields the lower limit, so
// that a kernel which runs on never holds a value outside them.
#pragma once

#include <concepts>
#include <safe_numbers/detail/rules/arithmetic.hpp>
#include <safe_numbers/detail/rules/unary.hpp>

namespace safe_numbers::detail::rules {

template <raw_number T>
constexpr auto spell_family() {
  if constexpr (raw_float<T>) {
    return fixed_text{"bounded_float"};
  } else if constexpr (is_signed<T>) {
    return fixed_text{"bounded_int"};
  } else {
    return fixed_text{"bounded_uint"};
  }
}

template <raw_number T>
inline constexpr auto family_of = spell_family<T>();

struct within_bounds {
  // A NaN ranks beyond the infinity of its sign, so it is outside any limits.
  template <raw_number T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T lo, T hi, T x) {
    const bool outside = either(rank(x) < rank(lo), rank(x) > rank(hi));
    return {outside ? lo : x, outside};
  }

  template <raw_number T>
  SAFE_NUMBERS_INLINE static constexpr failure explain(T /*lo*/, T /*hi*/, T x) {
    if (is_nan(x)) return {error_kind::domain, text<"bounded_float NaN value">()};
    return {error_kind::domain, text<family_of<T>, " value out of range">()};
  }
};

template <class Rule, class... Rules>
concept one_of = (std::same_as<Rule, Rules> || ...);

// The storage type is judged first and the limits second.
template <class Rule>
struct bounded {
  template <raw_number T, class... Operands>
    requires requires(Operands... operands) {
      { Rule::apply(operands...) } -> std::same_as<outcome<T>>;
    }
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T lo, T hi, Operands... operands) {
    const auto result = Rule::apply(operands...);
    const bool failed = either(result.failed, within_bounds::apply(lo, hi, result.value).failed);
    return {failed ? lo : result.value, failed};
  }

  template <raw_number T, class... Operands>
  SAFE_NUMBERS_INLINE static constexpr bool undefined(T /*lo*/, T /*hi*/, Operands... operands) {
    return is_undefined<Rule>(operands...);
  }

  template <raw_number T, class... Operands>
  SAFE_NUMBERS_INLINE static constexpr failure explain(T lo, T hi, Operands... operands) {
    const auto result = Rule::apply(operands...);
    if constexpr (raw_integer<T> && one_of<Rule, add, sub, mul, div, mod, increment, decrement>) {
      return operator_failure<T>(result.failed ? Rule::explain(operands...).kind
                                               : error_kind::domain);
    } else {
      if constexpr (raw_integer<T> && one_of<Rule, neg>) {
        if (result.failed) return {error_kind::overflow, text<"bounded_int negation overflow">()};
      } else if constexpr (requires { Rule::explain(operands...); }) {
        if (result.failed) return Rule::explain(operands...);
      }
      return within_bounds::explain(lo, hi, result.value);
    }
  }

 private:
  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr failure operator_failure(error_kind kind) {
    constexpr auto subject = join(family_of<T>, fixed_text{" "}, Rule::name);
    if (kind == error_kind::overflow) return {kind, text<subject, " overflow">()};
    if (kind == error_kind::underflow) return {kind, text<subject, " underflow">()};
    if (kind == error_kind::divide_by_zero) return {kind, text<subject, " by zero">()};
    return {kind, text<subject, " result out of range">()};
  }
};

}  // namespace safe_numbers::detail::rules
