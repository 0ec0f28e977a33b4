// Tries an operation on behalf of a safe type without reporting, for callers that report later.
#pragma once

#include <concepts>
#include <safe_numbers/detail/rules/bounded.hpp>
#include <safe_numbers/detail/safe_type.hpp>

namespace safe_numbers::detail {

// A type under any other policy has its own answer to a failure.
template <class T>
concept reports_failures =
    bounded_number<T> ||
    (plain_number<T> && std::same_as<typename T::policy_type, throwing_policy>);

template <class Rule, reports_failures T>
SAFE_NUMBERS_INLINE constexpr auto apply_quietly(basis_t<T> a, basis_t<T> b) {
  if constexpr (bounded_number<T>) {
    return rules::bounded<Rule>::apply(T::lower_bound, T::upper_bound, a, b);
  } else {
    return Rule::apply(a, b);
  }
}

}  // namespace safe_numbers::detail
