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

  void compute(const Slot& slot) {
    const Op op = slot.step.op;
    if (op == Op::constant || op == Op::null) return;
    if (op == Op::load || op == Op::load_masked) return set_status(slot, loaded_status(slot));
    if (op == Op::apply) return take_verdict(slot);
    if (op == Op::cumsum) return check_sum(slot);
    if (is_sink(op)) return sink(slot);
    const result made = op < Op::apply       ? source(slot)
                        : op == Op::previous ? previous(slot)
                                             : logic(slot.step);
    set(slot, made.value, made.status);
  }

  void count(const Slot& slot) const {
    if (slot.step.op == Op::previous) {
      at_address<std::uint32_t>(slot.extra)[index] = is_remembered(slot) ? 1 : 0;
    } else {
      const bool adds = kept && status(slot.step.a) == present;
      write_value(slot.extra, slot.step.type, index, adds ? value(slot.step.a) : 0);
    }
  }

  void remember(const Slot& slot) const {
    if (!is_remembered(slot)) return;
    const any_value own = value(slot.step.a);
    history(slot)[0] = {own.low, own.upper(), status(slot.step.a)};
  }

 private:
  [[nodiscard]] Status loaded_status(const Slot& slot) const {
    const Place& validity = slot.validity;
    if (validity.address == 0) return present;
    const bool valid = slot.step.op == Op::load_masked
                           ? at_address<std::uint8_t>(validity.address)[validity.start + index] != 0
                           : bit_in(validity, index);
    return valid ? present : null;
  }

  [[nodiscard]] result source(const Slot& slot) const {
    const Instruction& step = slot.step;
    if (step.op == Op::row_index) return {number, present};
    if (step.op == Op::load_bits) return {bit_in(slot.column, index) ? 1 : 0, loaded_status(slot)};
    if (step.op == Op::load_wide) {
      const DecimalResult read =
          within_digits(at_address<raw::i256>(slot.column.address)[index], step.digits);
      return {any_value{read.value},
              failed_if(read.fault != DecimalFault::fine, loaded_status(slot))};
    }
    const any_value x = value(step.a);
    const Status before = status(step.a);
    if (step.op == Op::is_in) return {is_in(x, type(step.a), slot.column) ? 1 : 0, before};
    if (x >= slot.column.length) return {0, failed_if(true, before)};
    const bool absent = slot.validity.address != 0 && !bit_in(slot.validity, x.low);
    return {read_value(slot.column.address, step.type, x.low),
            absent && before == present ? null : before};
  }

  static bool is_in(any_value x, Type type, const Place& table) {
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

  [[nodiscard]] result logic(const Instruction& step) const {
    const any_value a = value(step.a);
    const Status first = status(step.a);
    if (step.op == Op::or_null) return {a, std::min(first, null)};
    if (first >= first_failure) return {0, first};
    if (step.op == Op::is_null) return {first == null ? 1 : 0, present};
    const bool holds = first == present && a != 0;
    const std::int64_t other = step.op == Op::choose && !holds ? step.c : step.b;
    const any_value b = value(other);
    const Status second = status(other);
    if (step.op == Op::choose) return {b, second};
    if (step.op == Op::coalesce) return first == null ? result{b, second} : result{a, present};
    if (step.op == Op::ensure) {
      return {a, second >= first_failure ? second : failed_if(second == null || b == 0, first)};
    }
    const bool decides = step.op == Op::either;
    const bool settled =
        (first == present && (a != 0) == decides) || (second == present && (b != 0) == decides);
    return {settled == decides ? 1 : 0, settled ? present : std::max(first, second)};
  }

  // Under `overflowing`, the verdict is left as 1 for each row whose bit is to be set.
  void take_verdict(const Slot& slot) const {
    std::uint8_t& verdict = at_address<std::uint8_t>(slot.extra)[index];
    const Status status = failed_if((verdict & row_failed) != 0, inherited(slot.step));
    const bool flagged = status == present && (verdict & row_flagged) != 0;
    set_status(slot, flagged && slot.step.policy == Policy::checked ? null : status);
    if (slot.step.policy == Policy::overflowing) verdict = flagged ? 1 : 0;
  }

  // A sum that fails must leave the later ones as they were, which only the host can do.
  void check_sum(const Slot& slot) {
    set_status(slot, status(slot.step.a));
    if (slot.step.digits == none || slot.step.type != Type::i128) return;
    const auto sum = raw::i128{read_value(slot.data, Type::i128, index)};
    failed |= magnitude(sum) >= power_of_ten<raw::u128>(slot.step.digits);
  }

  [[nodiscard]] bool is_remembered(const Slot& slot) const {
    return kept && status(slot.step.a) < first_failure;
  }

  [[nodiscard]] Remembered* history(const Slot& slot) const {
    return at_address<Remembered>(slot.history) + at_address<std::uint32_t>(slot.extra)[index];
  }

  [[nodiscard]] result previous(const Slot& slot) const {
    if (!is_remembered(slot)) return {0, status(slot.step.a)};
    const Remembered before = history(slot)[-1];
    return {{before.high, before.low}, static_cast<Status>(before.status)};
  }

  void sink(const Slot& slot) {
    const Instruction& step = slot.step;
    Status own = inherited(step);
    if (step.op == Op::dot) {
      own = failed_if((at_address<std::uint8_t>(slot.extra)[index] & row_failed) != 0, own);
    } else if (is_total(step.op) && step.op != Op::count && is_float(type(step.a))) {
      const FloatParts x = float_parts(value(step.a), type(step.a));
      own = failed_if(step.op == Op::min || step.op == Op::max ? x.nan : !x.finite, own);
    }
    failed |= kept && own >= first_failure;
    kept &= step.op == Op::filter ? own == present && value(step.a) != 0 : own < first_failure;
  }
};

// `kept` has 1 for each row that is still kept, and `failed` gets a 1 for each tile with a failure.
struct interpret {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint64_t> slots, std::uint32_t first,
                  std::uint32_t last, std::uint8_t stage, std::int64_t first_row,
                  inout<std::uint8_t> kept, out<std::uint8_t> failed) const {
    const std::uint64_t i = item[0];
    interpreted_row row{
        {slots, i}, first_row + static_cast<std::int64_t>(i), kept.data()[i] != 0, false};
    if (static_cast<Stage>(stage) == Stage::count) return row.count(row.slots[first]);
    if (static_cast<Stage>(stage) == Stage::remember) return row.remember(row.slots[first]);
    for (std::uint32_t at = first; at < last; ++at) row.compute(row.slots[at]);
    kept.data()[i] = row.kept ? 1 : 0;
    if (row.failed) failed.data()[i / rows_in_failed_tile] = 1;
  }
};

}  // namespace safe_numbers::builtin
