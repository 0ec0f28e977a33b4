// Applies a rule on behalf of a safe type, under that type's policy or bounds.
#pragma once

#include <concepts>
#include <cstdlib>
#include <safe_numbers/detail/check.hpp>
#include <safe_numbers/detail/nothrow.hpp>
#include <safe_numbers/detail/rules/bounded.hpp>
#include <safe_numbers/detail/safe_type.hpp>

namespace safe_numbers::detail {

// Reports only a failure that leaves nothing to wrap or clamp.
template <class Rule, class... Operands>
SAFE_NUMBERS_INLINE constexpr auto apply_if_defined([[maybe_unused]] location where,
                                                    Operands... operands) {
  if constexpr (can_be_undefined<Rule, Operands...>) {
    check(Rule::undefined(operands...), where, [=] { return Rule::explain(operands...); });
  }
  return Rule::apply(operands...);
}

template <class Rule, class... Operands>
SAFE_NUMBERS_INLINE constexpr auto apply_saturating([[maybe_unused]] location where,
                                                    Operands... operands) {
  if constexpr (raw_float<decltype(Rule::apply(operands...).value)>) {
    return Rule::apply(operands...).value;
  } else if constexpr (requires { Rule::saturate(operands...); }) {
    const auto result = apply_if_defined<Rule>(where, operands...);
    const auto limit = Rule::saturate(operands...);
    return result.failed ? limit : result.value;
  } else {
    return apply_checked<Rule>(where, operands...);
  }
}

// A kernel cannot end the process, so there the failure is recorded like any other.
template <class Rule, class... Operands>
SAFE_NUMBERS_INLINE constexpr auto apply_strict([[maybe_unused]] location where,
                                                Operands... operands) {
#ifdef SAFE_NUMBERS_DETAIL_ON_DEVICE
  return apply_checked<Rule>(where, operands...);
#else
  const auto result = Rule::apply(operands...);
  if (result.failed) [[unlikely]]
    std::exit(1);
  return result.value;
#endif
}

template <class Handler, class Rule, class... Operands>
SAFE_NUMBERS_INLINE constexpr auto apply_handled(Operands... operands) {
  auto result = Rule::apply(operands...);
  if constexpr (requires { Rule::explain(operands...); }) {
    if (result.failed) {
      if constexpr (requires { Rule::fallback(operands...); }) {
        result.value = Rule::fallback(operands...);
      }
      const failure what = Rule::explain(operands...);
      result.value = Handler{}.on_error(what.kind, result.value, what.message);
    }
  }
  return result.value;
}

template <class Policy, class Rule, class... Operands>
SAFE_NUMBERS_INLINE constexpr auto apply_under([[maybe_unused]] location where,
                                               Operands... operands) {
  if constexpr (std::same_as<Policy, throwing_policy>) {
    return apply_checked<Rule>(where, operands...);
  } else if constexpr (std::same_as<Policy, saturating_policy>) {
    return apply_saturating<Rule>(where, operands...);
  } else if constexpr (std::same_as<Policy, strict_policy>) {
    return apply_strict<Rule>(where, operands...);
  } else {
    return apply_handled<Policy, Rule>(operands...);
  }
}

// Options such as a rounding mode pass through.
template <class T>
SAFE_NUMBERS_INLINE constexpr auto operand_of(T x) {
  if constexpr (safe_number<T>) {
    return raw_of(x);
  } else {
    return x;
  }
}

// For a rule whose result has the type of its first operand.
template <class Rule, safe_number T, class... Others>
SAFE_NUMBERS_INLINE constexpr T evaluate(location where, T first, Others... others) {
  if constexpr (bounded_number<T>) {
    return from_raw<T>(apply_checked<rules::bounded<Rule>>(where, T::lower_bound, T::upper_bound,
                                                           raw_of(first), operand_of(others)...));
  } else {
    return from_raw<T>(
        apply_under<typename T::policy_type, Rule>(where, raw_of(first), operand_of(others)...));
  }
}

// For a rule that tells something about its operands, such as a count, and cannot fail.
template <class Rule, safe_number... Operands>
SAFE_NUMBERS_INLINE constexpr auto inspect(Operands... operands) {
  return Rule::apply(raw_of(operands)...).value;
}

}  // namespace safe_numbers::detail
