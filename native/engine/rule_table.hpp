// A row for each scalar rule that a program can apply, which says what types and operands it takes.
#pragma once

#include <cstdint>
#include <type_traits>

#include "extra_rules.hpp"

namespace safe_sycl::engine {

// In a row, this stands for an operand of whatever type the rule is applied at.
struct Same {};

template <class Rule, unsigned Types, unsigned Lean, bool Policies, class... Operands>
struct RuleRow {
  using rule = Rule;
  static constexpr bool has_policies = Policies;

  static constexpr bool takes(Type type) { return (Types >> static_cast<int>(type) & 1U) != 0; }
  static constexpr bool is_lean(Type type) { return (Lean >> static_cast<int>(type) & 1U) != 0; }

  // Instantiates User with this row, and the types that its operands have when it is applied at T.
  template <template <class...> class User, class T>
  using at = User<RuleRow, std::conditional_t<std::is_same_v<Operands, Same>, T, Operands>...>;
};

namespace rows {
#define SAFE_SYCL_ROW(name, ...) using name = RuleRow<__VA_ARGS__>;
SAFE_SYCL_RULES(SAFE_SYCL_ROW)
#undef SAFE_SYCL_ROW
}  // namespace rows

enum class Rule : std::uint8_t {
#define SAFE_SYCL_NAME(name, ...) name,
  SAFE_SYCL_RULES(SAFE_SYCL_NAME)
#undef SAFE_SYCL_NAME
      count,
};

}  // namespace safe_sycl::engine
