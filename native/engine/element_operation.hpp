// Decides what becomes of one element under a rule, a policy and bounds, for the host and for every
// device.
#pragma once

#include <concepts>
#include <cstdint>
#include <safe_numbers/detail/rules/convert_bounded.hpp>
#include <type_traits>

#include "rule_table.hpp"

namespace safe_sycl::engine {

// Calls `use` with the operands, and then the rounding mode if the rule takes one.
template <class Rule, class Use, class... T>
SAFE_NUMBERS_INLINE auto with_rounding([[maybe_unused]] rounding mode, Use use, T... operands) {
  if constexpr (requires { Rule::apply(operands..., mode); }) {
    return use(operands..., mode);
  } else {
    return use(operands...);
  }
}

template <class Rule, class... T>
SAFE_NUMBERS_INLINE auto apply_rule(rounding mode, T... operands) {
  return with_rounding<Rule>(mode, [](auto... x) { return Rule::apply(x...); }, operands...);
}

template <class Rule, class... T>
using value_t = decltype(apply_rule<Rule>(rounding{}, T{}...).value);

// A predicate's result is stored as a byte.
template <class Rule, class... T>
using result_t =
    std::conditional_t<std::same_as<value_t<Rule, T...>, bool>, std::uint8_t, value_t<Rule, T...>>;

template <class R>
struct element_result {
  R value;
  bool failed;
  // The rule failed, whether or not the policy then gave a value.
  bool flagged;
};

template <class Row, class... T>
struct element_operation {
  using rule = typename Row::rule;
  using R = result_t<rule, T...>;
  static constexpr bool takes_bounds = !std::same_as<value_t<rule, T...>, bool>;

  // Such a cast checks its operand, since rounding could bring a value just inside the bounds.
  static constexpr bool casts_to_float = raw_float<R> && std::same_as<rule, rules::convert<R>>;

  Policy policy;
  rounding mode;
  bool bounded;
  R low;
  R high;

  SAFE_NUMBERS_INLINE element_result<R> operator()(T... operands) const {
    const auto result = apply_rule<rule>(mode, operands...);
    element_result<R> element{result.value, result.failed, false};
    if constexpr (Row::has_policies) {
      if constexpr (raw_integer<R>) {
        const R limit =
            with_rounding<rule>(mode, [](auto... x) { return rule::saturate(x...); }, operands...);
        if (both(result.failed, policy == Policy::saturating)) element.value = limit;
      }
      if (both(result.failed, policy == Policy::checked)) element.value = R{0};
      const bool undefined = with_rounding<rule>(
          mode, [](auto... x) { return is_undefined<rule>(x...); }, operands...);
      element.flagged = result.failed;
      element.failed = either(both(result.failed, policy == Policy::throwing),
                              both(undefined, policy != Policy::checked));
    }
    if constexpr (takes_bounds) {
      if (bounded) element.failed |= (is_outside(element.value) | ... | is_outside(operands)) != 0;
    }
    if constexpr (casts_to_float) {
      if (bounded) element.failed |= rules::convert_into_bounds::outside(low, high, operands...);
    }
    return element;
  }

  [[nodiscard]] SAFE_NUMBERS_INLINE failure explain(T... operands) const {
    failure what{};
    if constexpr (casts_to_float) {
      if (bounded && rules::convert_into_bounds::outside(low, high, operands...)) {
        return rules::convert_into_bounds::explain(low, high, operands...);
      }
    }
    if constexpr (takes_bounds) {
      if (bounded) {
        // An operand outside the bounds is reported first, as C++ would fail on constructing it.
        if ((explain_operand(operands, what) || ...)) return what;
        return with_rounding<rule>(
            mode, [&](auto... x) { return rules::bounded<rule>::explain(low, high, x...); },
            operands...);
      }
    }
    const auto explain_rule = [&]([[maybe_unused]] auto... x) {
      if constexpr (requires { rule::explain(x...); }) what = rule::explain(x...);
    };
    with_rounding<rule>(mode, explain_rule, operands...);
    return what;
  }

 private:
  // Bounds belong to the result's type. An operand of another type, such as a count, has none.
  template <class Value>
  [[nodiscard]] SAFE_NUMBERS_INLINE unsigned is_outside([[maybe_unused]] Value value) const {
    if constexpr (std::same_as<Value, R>) {
      return rules::within_bounds::apply(low, high, value).failed;
    } else {
      return 0;
    }
  }

  template <class Value>
  SAFE_NUMBERS_INLINE bool explain_operand(Value value, [[maybe_unused]] failure& what) const {
    if constexpr (std::same_as<Value, R>) what = rules::within_bounds::explain(low, high, value);
    return is_outside(value) != 0;
  }
};

}  // namespace safe_sycl::engine
