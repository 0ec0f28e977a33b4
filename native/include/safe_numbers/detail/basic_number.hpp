// The class behind u8 to u128, i8 to i128, f32 and f64, under any policy.
#pragma once

#include <concepts>
#include <safe_numbers/detail/operators.hpp>
#include <safe_numbers/limits.hpp>
#include <safe_numbers/numeric_cast.hpp>
#include <type_traits>

// Only Clang can tell that an argument is a constant. Elsewhere the same check runs at run time.
#if defined(__clang__)
#define SAFE_NUMBERS_DETAIL_REFUSE_CONSTANT(condition) \
  __attribute__((diagnose_if(condition, "this constant does not fit the safe type", "error")))
#else
#define SAFE_NUMBERS_DETAIL_REFUSE_CONSTANT(condition)
#endif

namespace safe_numbers {
namespace detail {

// It takes any type, because Clang 20 forms the call before it looks at a constructor's
// constraints.
template <class To, class From>
constexpr bool fails_to_convert(const From& value) {
  if constexpr (raw_number<From> && raw_integer<To>) return rules::convert<To>::apply(value).failed;
  return false;
}

template <class Policy, class Basis>
concept policy_for =
    std::same_as<Policy, throwing_policy> || std::same_as<Policy, saturating_policy> ||
    (std::same_as<Policy, strict_policy> && raw_integer<Basis>) ||
    (std::is_empty_v<Policy> && requires(Basis fallback, const char* message) {
      { Policy{}.on_error(error_kind::overflow, fallback, message) } -> std::same_as<Basis>;
    });

template <class From, class Basis>
concept builds_plain = std::same_as<From, Basis> || (raw_number<From> && raw_integer<Basis>) ||
                       (bounded_number<From> && same_family<From, Basis>);

}  // namespace detail

template <class Basis, class Policy>
class basic_number : public detail::base::operators<basic_number<Basis, Policy>, Basis> {
  static_assert(detail::policy_for<Policy, Basis>,
                "a policy is throwing_policy, saturating_policy, strict_policy (integers only), or "
                "an empty class with T on_error(error_kind, T fallback, const char* message)");

 public:
  using basis_type = Basis;
  using raw_type = Basis;
  using policy_type = Policy;
  using error_policy = Policy;

  constexpr basic_number() = default;

  template <std::same_as<Basis> Same>
  SAFE_NUMBERS_INLINE constexpr explicit basic_number(Same value) noexcept : value_(value) {}

  // Any other built-in is checked at its own width.
  template <detail::raw_number Other>
    requires(detail::raw_integer<Basis> && !std::same_as<Other, Basis>)
  SAFE_NUMBERS_INLINE constexpr explicit basic_number(Other value, location where = {}) noexcept(
      detail::always_fits<Basis, Other>)
      SAFE_NUMBERS_DETAIL_REFUSE_CONSTANT(detail::fails_to_convert<Basis>(value))
      : value_(numeric_cast<Basis>(value, where)) {}

  template <detail::bounded_number Bounded>
    requires detail::same_family<Bounded, Basis>
  SAFE_NUMBERS_INLINE constexpr explicit basic_number(Bounded value, location where = {}) noexcept(
      detail::always_fits<Basis, Bounded>)
      : value_(numeric_cast<Basis>(value, where)) {}

  template <detail::stand_in Other>
    requires detail::builds_plain<detail::argument_t<Other>, Basis>
  SAFE_NUMBERS_INLINE constexpr explicit basic_number(
      const Other& value, location where = {}) noexcept(noexcept(numeric_cast<Basis>(value)))
      : value_(numeric_cast<Basis>(value, where)) {}

  // A conversion operator cannot learn its caller's line; numeric_cast can.
  template <detail::raw_number To>
    requires(detail::same_family<To, Basis> && (detail::raw_integer<To> || std::same_as<To, Basis>))
  SAFE_NUMBERS_INLINE constexpr explicit operator To() const noexcept(sizeof(To) >= sizeof(Basis)) {
    if constexpr (sizeof(To) >= sizeof(Basis)) {
      return static_cast<To>(value_);
    } else {
      return numeric_cast<To>(value_);
    }
  }

  template <detail::native_128 To>
    requires detail::same_family<detail::argument_t<To>, raw_type>
  SAFE_NUMBERS_INLINE constexpr explicit operator To() const noexcept {
    return static_cast<To>(detail::argument_t<To>{value_});
  }

 private:
  Basis value_{};
};

}  // namespace safe_numbers

#undef SAFE_NUMBERS_DETAIL_REFUSE_CONSTANT
