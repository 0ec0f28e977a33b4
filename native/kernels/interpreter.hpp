// Runs a stretch of any program's instructions, for one row in each work-item. Rules, decimals and
// running sums have kernels of their own, between which this one is launched.
#pragma once

#include <cstdint>

#include "../engine/decimal.hpp"
#include "values.hpp"

namespace safe_numbers::builtin {

struct interpreted_row : row_of {
  std::int64_t number;
  bool kept;
  bool failed;

  struct result {
    any_value value;
    Status status;
  };

  void compute(const PlacedInstruction& placed) {
    result made{};
    switch (placed.instruction.op) {
      case Op::constant:
      case Op::null:
      // A decimal instruction is finished by its own kernel.
      case Op::decimal:
      case Op::scale:
      case Op::decimal_to_float:
      case Op::float_to_decimal:
        return;
      case Op::load:
      case Op::load_masked:
        return set_status(placed, loaded_status(placed));
      case Op::apply:
        return take_marks(placed);
      case Op::cumsum:
        check_operand(placed);
        return check_sum(placed);
      case Op::filter:
      case Op::check:
      case Op::store:
      case Op::store_bits:
      case Op::key:
        SAFE_SYCL_TOTAL_CASES
        return sink(placed);
      case Op::load_bits:
      case Op::load_wide:
      case Op::row_index:
      case Op::lookup:
      case Op::is_in:
        made = source(placed);
        break;
      case Op::previous:
        check_operand(placed);
        made = previous(placed);
        break;
      case Op::both:
      case Op::either:
      case Op::choose:
      case Op::coalesce:
      case Op::is_null:
      case Op::or_null:
      case Op::ensure:
        made = logic(placed.instruction);
        break;
    }
    set(placed, made.value, made.status);
  }

  void count(const PlacedInstruction& placed) const {
    if (placed.instruction.op == Op::previous) {
      at_address<std::uint32_t>(placed.extra)[index] = is_remembered(placed) ? 1 : 0;
    } else {
      const bool adds = kept && status(placed.instruction.a) == present;
      write_value(placed.extra, placed.instruction.type, index,
                  adds ? value(placed.instruction.a) : 0);
    }
  }

  void remember(const PlacedInstruction& placed) const {
    if (!is_remembered(placed)) return;
    const any_value own = value(placed.instruction.a);
    history(placed)[0] = {own.low, own.upper(), status(placed.instruction.a)};
  }

 private:
  [[nodiscard]] Status loaded_status(const PlacedInstruction& placed) const {
    const DeviceInput& validity = placed.validity;
    if (validity.address == 0) return present;
    const bool valid = placed.instruction.op == Op::load_masked
                           ? at_address<std::uint8_t>(validity.address)[validity.start + index] != 0
                           : bit_in(validity, index);
    return valid ? present : null;
  }

  [[nodiscard]] result source(const PlacedInstruction& placed) const {
    const Instruction& instruction = placed.instruction;
    if (instruction.op == Op::row_index) return {number, present};
    if (instruction.op == Op::load_bits)
      return {bit_in(placed.column, index) ? 1 : 0, loaded_status(placed)};
    if (instruction.op == Op::load_wide) {
      const DecimalResult read =
          within_digits(at_address<raw::i256>(placed.column.address)[index], instruction.digits);
      return {any_value{read.value},
              failed_if(read.fault != DecimalFault::fine, loaded_status(placed))};
    }
    const any_value x = value(instruction.a);
    const Status before = status(instruction.a);
    if (instruction.op == Op::is_in)
      return {is_in(x, type(instruction.a), placed.column) ? 1 : 0, before};
    if (x >= placed.column.length) return {0, failed_if(true, before)};
    const bool absent = placed.validity.address != 0 && !bit_in(placed.validity, x.low);
    return {read_value(placed.column.address, instruction.type, x.low),
            absent && before == present ? null : before};
  }

  static bool is_in(any_value x, Type type, const DeviceInput& table) {
    const auto key_of = [type](any_value value) {
      return order_key(is_float(type) && float_parts(value, type).whole == 0 ? 0 : value, type);
    };
    if (is_float(type) && float_parts(x, type).nan) return false;
    const any_value wanted = key_of(x);
    for (std::uint64_t begin = 0, end = table.length; begin < end;) {
      const std::uint64_t middle = (begin + end) / 2;
      const any_value key = key_of(read_value(table.address, type, middle));
      if (key == wanted) return true;
      if (key < wanted) {
        begin = middle + 1;
      } else {
        end = middle;
      }
    }
    return false;
  }

  [[nodiscard]] result logic(const Instruction& instruction) const {
    const any_value a = value(instruction.a);
    const Status first = status(instruction.a);
    if (instruction.op == Op::or_null) return {a, std::min(first, null)};
    if (first >= first_failure) return {0, first};
    if (instruction.op == Op::is_null) return {first == null ? 1 : 0, present};
    const bool holds = first == present && a != 0;
    const std::int64_t other =
        instruction.op == Op::choose && !holds ? instruction.c : instruction.b;
    const any_value b = value(other);
    const Status second = status(other);
    if (instruction.op == Op::choose) return {b, second};
    if (instruction.op == Op::coalesce)
      return first == null ? result{b, second} : result{a, present};
    if (instruction.op == Op::ensure) {
      return {a, second >= first_failure ? second : failed_if(second == null || b == 0, first)};
    }
    const bool decides = instruction.op == Op::either;
    const bool settled =
        (first == present && (a != 0) == decides) || (second == present && (b != 0) == decides);
    return {settled == decides ? 1 : 0, settled ? present : std::max(first, second)};
  }

  // Under `overflowing`, the verdict is left as 1 for each row whose bit is to be set.
  void take_marks(const PlacedInstruction& placed) const {
    std::uint8_t& mark = at_address<std::uint8_t>(placed.extra)[index];
    const Status status = failed_if((mark & row_failed) != 0, inherited(placed.instruction));
    const bool flagged = status == present && (mark & row_flagged) != 0;
    set_status(placed, flagged && placed.instruction.policy == Policy::checked ? null : status);
    if (placed.instruction.policy == Policy::overflowing) mark = flagged ? 1 : 0;
  }

  // Later rows take over the failure of a running value's operand even if no sink raises it here,
  // which only the host can work out.
  void check_operand(const PlacedInstruction& placed) {
    failed |= kept && status(placed.instruction.a) >= first_failure;
  }

  // What becomes of the sums after one that does not fit is also left to the host.
  void check_sum(const PlacedInstruction& placed) {
    set_status(placed, status(placed.instruction.a));
    if (placed.instruction.digits == none || placed.instruction.type != Type::i128) return;
    const auto sum = raw::i128{read_value(placed.data, Type::i128, index)};
    failed |= magnitude(sum) >= power_of_ten<raw::u128>(placed.instruction.digits);
  }

  [[nodiscard]] bool is_remembered(const PlacedInstruction& placed) const {
    return kept && status(placed.instruction.a) < first_failure;
  }

  [[nodiscard]] Remembered* history(const PlacedInstruction& placed) const {
    return at_address<Remembered>(placed.history) + at_address<std::uint32_t>(placed.extra)[index];
  }

  [[nodiscard]] result previous(const PlacedInstruction& placed) const {
    if (!is_remembered(placed)) return {0, status(placed.instruction.a)};
    const Remembered before = history(placed)[-1];
    return {{before.high, before.low}, static_cast<Status>(before.status)};
  }

  void sink(const PlacedInstruction& placed) {
    const Instruction& instruction = placed.instruction;
    Status own = inherited(instruction);
    if (has_property(instruction.op, OpRow::refuses_bad_products)) {
      own = failed_if((at_address<std::uint8_t>(placed.extra)[index] & row_failed) != 0, own);
    } else if (refuses_floats(instruction.op) && is_float(type(instruction.a))) {
      const FloatParts x = float_parts(value(instruction.a), type(instruction.a));
      own = failed_if(has_property(instruction.op, OpRow::refuses_nan) ? x.nan : !x.finite, own);
    }
    failed |= kept && own >= first_failure;
    kept &= instruction.op == Op::filter ? own == present && value(instruction.a) != 0
                                         : own < first_failure;
  }
};

// `kept` has 1 for each row that is still kept, and `failed` gets a 1 for each tile with a failure.
struct interpret {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint64_t> program, std::uint32_t first,
                  std::uint32_t last, std::uint8_t phase, std::int64_t first_row,
                  inout<std::uint8_t> kept, out<std::uint8_t> failed) const {
    const std::uint64_t i = item[0];
    interpreted_row row{
        {program, i}, first_row + static_cast<std::int64_t>(i), kept.data()[i] != 0, false};
    if (static_cast<Phase>(phase) == Phase::count) return row.count(row.program[first]);
    if (static_cast<Phase>(phase) == Phase::remember) return row.remember(row.program[first]);
    for (std::uint32_t at = first; at < last; ++at) row.compute(row.program[at]);
    kept.data()[i] = row.kept ? 1 : 0;
    if (row.failed) failed.data()[i / rows_in_failed_tile] = 1;
  }
};

}  // namespace safe_numbers::builtin
