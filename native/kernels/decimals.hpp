// The decimal instructions, each for one row in a work-item.
#pragma once

#include <cstdint>

#include "../engine/float_to_decimal.hpp"
#include "values.hpp"

namespace safe_numbers::builtin {

template <Op Which>
struct decimal_kernel {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint64_t> program, std::uint32_t at) const {
    const row_of row{program, item[0]};
    const PlacedInstruction& placed = row.program[at];
    const DecimalResult made = compute(row, placed.instruction);
    row.set(placed, any_value{made.value},
            failed_if(made.fault != DecimalFault::fine, row.inherited(placed.instruction)));
  }

 private:
  static DecimalResult compute(const row_of& row, const Instruction& instruction) {
    const auto operand = [&](std::int64_t of) { return of != none ? raw::i128{row.value(of)} : 1; };
    if constexpr (Which == Op::decimal) {
      return safe_sycl::engine::decimal(instruction, operand(instruction.a),
                                        operand(instruction.b));
    } else if constexpr (Which == Op::scale) {
      return scale(instruction, raw::i256{operand(instruction.a)}, operand(instruction.b),
                   operand(instruction.c));
    } else if constexpr (Which == Op::float_to_decimal) {
      const Type type = row.type(instruction.a);
      return float_to_decimal(instruction, float_parts(row.value(instruction.a), type), type);
    } else {
      const ExactQuotient quotient = exact_quotient(raw::i256{operand(instruction.a)},
                                                    power_of_ten<raw::u128>(instruction.shift));
      return {instruction.type == Type::f32 ? nearest_bits<float>(quotient)
                                            : nearest_bits<double>(quotient),
              DecimalFault::fine};
    }
  }
};

}  // namespace safe_numbers::builtin
