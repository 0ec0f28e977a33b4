// The decimal instructions, each for one row in a work-item.
#pragma once

#include <cstdint>

#include "../engine/decimal.hpp"
#include "values.hpp"

namespace safe_numbers::builtin {

template <Op Which>
struct decimal_step {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint64_t> slots, std::uint32_t at) const {
    const row_of row{slots, item[0]};
    const Slot& slot = row.slots[at];
    const DecimalResult made = compute(row, slot.step);
    row.set(slot, any_value{made.value},
            failed_if(made.fault != DecimalFault::fine, row.inherited(slot.step)));
  }

 private:
  static DecimalResult compute(const row_of& row, const Instruction& step) {
    const auto operand = [&](std::int64_t of) { return of != none ? raw::i128{row.value(of)} : 1; };
    if constexpr (Which == Op::decimal) {
      return safe_sycl::engine::decimal(step, operand(step.a), operand(step.b));
    } else if constexpr (Which == Op::scale) {
      return scale(step, raw::i256{operand(step.a)}, operand(step.b), operand(step.c));
    } else if constexpr (Which == Op::float_to_decimal) {
      return float_to_decimal(step, float_parts(row.value(step.a), row.type(step.a)));
    } else {
      const ExactQuotient quotient =
          exact_quotient(raw::i256{operand(step.a)}, power_of_ten<raw::u128>(step.shift));
      return {
          step.type == Type::f32 ? nearest_bits<float>(quotient) : nearest_bits<double>(quotient),
          DecimalFault::fine};
    }
  }
};

}  // namespace safe_numbers::builtin
