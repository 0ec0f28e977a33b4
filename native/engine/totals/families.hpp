// From a row of the table of totals to the state that its family names. Each family's file is
// included here.
#pragma once

#include <optional>
#include <string_view>
#include <type_traits>

#include "../program.hpp"
#include "count.hpp"
#include "dot.hpp"
#include "ends.hpp"
#include "extremes.hpp"
#include "sum.hpp"

namespace safe_sycl::engine {

// Calls visit(std::type_identity<State>{}, T{}) with the state of the total `op` for operands of
// the type T. If the total's family does not take that type, it returns Result{}.
template <class Result, class Visit>
Result with_state(Op op, Type operands, Visit visit) {
  return with_type(operands, [&]<class T>(T type) -> Result {
#define SAFE_SYCL_VISIT(name, fewest, most, properties, Family)              \
  if constexpr (requires { typename Family<T>; }) {                          \
    if (op == Op::name) return visit(std::type_identity<Family<T>>{}, type); \
  }
    SAFE_SYCL_TOTALS(SAFE_SYCL_VISIT)
#undef SAFE_SYCL_VISIT
    return Result{};
  });
}

// Totals of one family and the same operands, such as a sum and a mean, can share their state.
constexpr std::string_view family_of(Op op) {
#define SAFE_SYCL_FAMILY(name, fewest, most, properties, Family) \
  if (op == Op::name) return #Family;
  SAFE_SYCL_TOTALS(SAFE_SYCL_FAMILY)
#undef SAFE_SYCL_FAMILY
  return {};
}

// The form in which kernels add the total up, if they can.
inline std::optional<Partial> partial_of(const Program& program, const Instruction& total) {
  if (total.a == none) return Partial::rows;
  return with_state<std::optional<Partial>>(
      total.op, program[total.a].type,
      []<class State>(std::type_identity<State>, auto /*type*/) -> std::optional<Partial> {
        if constexpr (requires { State::partial; }) return State::partial;
        return std::nullopt;
      });
}

}  // namespace safe_sycl::engine
