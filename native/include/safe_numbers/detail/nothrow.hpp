// Which operations cannot throw on the host. The answers follow evaluate.hpp, case for case, and
// need no more than a declaration of the safe type.
#pragma once

#include <concepts>
#include <safe_numbers/detail/rules/convert_bounded.hpp>
#include <safe_numbers/detail/safe_type.hpp>

namespace safe_numbers::detail {

template <class Rule, class First, class... Others>
concept can_fail = requires(First first, Others... others) { Rule::explain(first, others...); } &&
                   !(raw_unsigned<First> && requires { Rule::fails_only_if_signed; });

template <class Rule, class... Operands>
concept can_be_undefined = requires(Operands... operands) { Rule::undefined(operands...); };

template <class Policy, class Rule, class First, class... Others>
consteval bool nothrow_under() {
  if constexpr (!can_fail<Rule, First, Others...> || std::same_as<Policy, strict_policy>) {
    return true;
  } else if constexpr (std::same_as<Policy, throwing_policy>) {
    return false;
  } else if constexpr (std::same_as<Policy, saturating_policy>) {
    return raw_float<First> || (requires(First first, Others... others) {
             Rule::saturate(first, others...);
           } && !can_be_undefined<Rule, First, Others...>);
  } else {
    return noexcept(Policy{}.on_error(error_kind{}, First{}, static_cast<const char*>(nullptr)));
  }
}

// `Others` are the raw operands after the first. Any result can leave a bounded type's bounds.
template <class Rule, class T, class... Others>
inline constexpr bool nothrow_rule = false;
template <class Rule, class Basis, class Policy, class... Others>
inline constexpr bool nothrow_rule<Rule, basic_number<Basis, Policy>, Others...> =
    nothrow_under<Policy, Rule, Basis, Others...>();

template <class To, raw_integer From>
consteval bool holds_value(From x) {
  if constexpr (bounded_number<To>) {
    return !rules::convert_into_bounds::apply(To::lower_bound, To::upper_bound, x).failed;
  } else {
    return !rules::convert<basis_t<To>>::apply(x).failed;
  }
}

template <class To, class From>
consteval bool holds_every_value() {
  using source = basis_t<From>;
  if constexpr (raw_float<source>) {
    return raw_float<basis_t<To>> && !bounded_number<To> && sizeof(To) >= sizeof(From);
  } else if constexpr (bounded_number<From>) {
    return holds_value<To>(From::lower_bound) && holds_value<To>(From::upper_bound);
  } else {
    return holds_value<To>(min_of<source>) && holds_value<To>(max_of<source>);
  }
}

// A conversion that cannot fail.
template <class To, class From>
inline constexpr bool always_fits = holds_every_value<To, From>();

}  // namespace safe_numbers::detail
