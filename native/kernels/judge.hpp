// A judge decides what becomes of one element: it has `count`, operator() giving a verdict, and
// explain(). This is what all judges share.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "chunk.hpp"

namespace safe_numbers::detail::rules {

// For operations that only copy, or only check their bounds.
struct identity {
  template <raw_number T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T x) {
    return {x};
  }
};

}  // namespace safe_numbers::detail::rules

namespace safe_numbers::builtin {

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
struct verdict {
  R value;
  bool failed;
  bool flagged;
};

}  // namespace safe_numbers::builtin
