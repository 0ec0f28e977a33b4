// A policy for one operation, whatever the policy of its operands' type:
//
//   saturating_add(u8{200}, u8{100});                  // 255
//   overflowing_add(u8{200}, u8{100});                 // {44, true}
//   checked_add(u8{200}, u8{100});                     // std::nullopt
//   widening_add(u8{200}, u8{100});                    // u16{300}
//   add<overflow_policy::saturate>(u8{200}, u8{100});  // 255
#pragma once

#include <optional>
#include <safe_numbers/detail/basic_number.hpp>
#include <safe_numbers/detail/rules/widening.hpp>
#include <safe_numbers/overflow_policy.hpp>
#include <utility>

namespace safe_numbers {
namespace detail {

template <class Rule>
using widening_rule =
    std::conditional_t<std::same_as<Rule, rules::add>, rules::widening_add, rules::widening_mul>;

template <class T, overflow_policy Policy, class Rule>
concept offers = plain_number<T> && requires(typename T::basis_type x) { Rule::apply(x, x); } &&
                 (safe_integer<T> || Policy == overflow_policy::throw_exception ||
                  Policy == overflow_policy::overflow_tuple) &&
                 (Policy != overflow_policy::widen ||
                  (rules::one_of<Rule, rules::add, rules::mul> && bits_of<T> <= 64));

template <overflow_policy Policy, class Rule, class Raw>
inline constexpr bool nothrow_with =
    Policy != overflow_policy::throw_exception &&
    !((Policy == overflow_policy::saturate || Policy == overflow_policy::overflow_tuple) &&
      can_be_undefined<Rule, Raw, Raw>);

template <overflow_policy Policy, class Rule, class T>
SAFE_NUMBERS_INLINE constexpr auto with_policy(T left, T right, [[maybe_unused]] location where) {
  const auto a = raw_of(left);
  const auto b = raw_of(right);
  if constexpr (Policy == overflow_policy::throw_exception) {
    return from_raw<T>(apply_checked<Rule>(where, a, b));
  } else if constexpr (Policy == overflow_policy::saturate) {
    return from_raw<T>(apply_saturating<Rule>(where, a, b));
  } else if constexpr (Policy == overflow_policy::strict) {
    return from_raw<T>(apply_strict<Rule>(where, a, b));
  } else if constexpr (Policy == overflow_policy::overflow_tuple) {
    const auto result = apply_if_defined<Rule>(where, a, b);
    return std::pair<T, bool>{from_raw<T>(result.value), result.failed};
  } else if constexpr (Policy == overflow_policy::checked) {
    const auto result = Rule::apply(a, b);
    return result.failed ? std::optional<T>{} : std::optional<T>{from_raw<T>(result.value)};
  } else {
    using wider = basic_number<double_width_t<typename T::basis_type>, typename T::policy_type>;
    return wider{widening_rule<Rule>::apply(a, b).value};
  }
}

}  // namespace detail

#define SAFE_NUMBERS_DETAIL_NAMED(name, policy, op)                                              \
  template <detail::offers<overflow_policy::policy, detail::rules::op> T>                        \
  [[nodiscard]] SAFE_NUMBERS_INLINE constexpr auto name(T a, T b, location where = {}) noexcept( \
      detail::nothrow_with<overflow_policy::policy, detail::rules::op, typename T::raw_type>) {  \
    return detail::with_policy<overflow_policy::policy, detail::rules::op>(a, b, where);         \
  }                                                                                              \
  SAFE_NUMBERS_DETAIL_STAND_INS_2(plain_number, name, LOCATED)

#define SAFE_NUMBERS_DETAIL_POLICIES(op)                                                           \
  template <overflow_policy Policy, detail::offers<Policy, detail::rules::op> T>                   \
  [[nodiscard]] SAFE_NUMBERS_INLINE constexpr auto op(T a, T b, location where = {}) noexcept(     \
      detail::nothrow_with<Policy, detail::rules::op, typename T::raw_type>) {                     \
    return detail::with_policy<Policy, detail::rules::op>(a, b, where);                            \
  }                                                                                                \
  template <overflow_policy Policy, class A, detail::stand_in<A> B>                                \
  [[nodiscard]] SAFE_NUMBERS_INLINE constexpr auto op(const A& a, const B& b, location where = {}) \
      SAFE_NUMBERS_DETAIL_FORWARDS_TO(                                                             \
          safe_numbers::op<Policy>(detail::as_argument(a), detail::as_argument(b), where));        \
  SAFE_NUMBERS_DETAIL_NAMED(saturating_##op, saturate, op)                                         \
  SAFE_NUMBERS_DETAIL_NAMED(overflowing_##op, overflow_tuple, op)                                  \
  SAFE_NUMBERS_DETAIL_NAMED(checked_##op, checked, op)                                             \
  SAFE_NUMBERS_DETAIL_NAMED(strict_##op, strict, op)

SAFE_NUMBERS_DETAIL_POLICIES(add)
SAFE_NUMBERS_DETAIL_POLICIES(sub)
SAFE_NUMBERS_DETAIL_POLICIES(mul)
SAFE_NUMBERS_DETAIL_POLICIES(div)
SAFE_NUMBERS_DETAIL_POLICIES(mod)
SAFE_NUMBERS_DETAIL_POLICIES(shl)
SAFE_NUMBERS_DETAIL_POLICIES(shr)
SAFE_NUMBERS_DETAIL_NAMED(widening_add, widen, add)
SAFE_NUMBERS_DETAIL_NAMED(widening_mul, widen, mul)

#undef SAFE_NUMBERS_DETAIL_POLICIES
#undef SAFE_NUMBERS_DETAIL_NAMED

}  // namespace safe_numbers
