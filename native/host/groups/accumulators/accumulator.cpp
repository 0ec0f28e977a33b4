#include "accumulator.hpp"

#include <type_traits>

#include "../../../engine/totals/families.hpp"
#include "state_list.hpp"
#include "tuned.hpp"

namespace safe_sycl::host {

// A family that is not named here gets RowByRow.
std::unique_ptr<Accumulator> make_accumulator(const Tally& tally, bool grouped) {
  using Made = std::unique_ptr<Accumulator>;
  return with_state<Made>(
      tally.op, tally.type, [&]<class State, class T>(std::type_identity<State>, T) -> Made {
        if constexpr (std::is_same_v<State, RowCount>) {
          return make_count(tally.a == none);
        } else if constexpr (std::is_same_v<State, IntegerSum>) {
          return make_integer_sum();
        } else if constexpr (std::is_same_v<State, IntegerDot>) {
          return make_integer_dot();
        } else if constexpr (std::is_same_v<State, FloatSum>) {
          return grouped ? make_grouped_float_sum() : make_float_sum();
        } else if constexpr (std::is_same_v<State, FloatDot>) {
          return make_float_dot();
        } else if constexpr (std::is_same_v<State, Least<T>> ||
                             std::is_same_v<State, Greatest<T>>) {
          return make_extreme(tally.type, std::is_same_v<State, Greatest<T>>, grouped);
        } else {
          return std::make_unique<RowByRow<State, T>>();
        }
      });
}

}  // namespace safe_sycl::host
