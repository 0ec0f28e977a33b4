#include "plan.hpp"

#include <algorithm>
#include <string_view>

#include "../../engine/totals/families.hpp"
#include "../../engine/wide_integers.hpp"
#include "code.hpp"

namespace safe_sycl::device {
namespace {

using namespace engine;
using one_pass::Do;
using Value = OnePassCode::Value;

// The number of a saved value must fit a byte.
constexpr std::size_t most_steps = 200;

__int128_t ten_to(std::int64_t exponent) {
  return exponent < 20 ? power_of_ten<std::uint64_t>(exponent) : beyond;
}

bool has_one_pass_form(Partial partial) {
  switch (partial) {
    case Partial::rows:
    case Partial::count:
    case Partial::integer_sum:
    case Partial::min:
    case Partial::max:
      return true;
    case Partial::integer_dot:
    case Partial::float_total:
      break;
  }
  return false;
}

bool has_one_pass_form(const Program& program, const Instruction& instruction) {
  if (is_float(instruction.type) && !is_total(instruction.op)) return false;
  switch (instruction.op) {
    case Op::apply: {
      const Rule rule = rule_of(instruction);
      constexpr std::array others{Rule::add,   Rule::sub,      Rule::mul,      Rule::div,
                                  Rule::mod,   Rule::mul_div,  Rule::neg,      Rule::abs,
                                  Rule::least, Rule::greatest, Rule::identity, Rule::bit_and,
                                  Rule::bit_or};
      const std::string_view name = signature_of(rule, program[instruction.a].type).name;
      return instruction.low == none && instruction.policy != Policy::overflowing &&
             (is_comparison(rule) || name.starts_with("convert_to_") ||
              std::ranges::count(others, rule) != 0);
    }
    case Op::store:
      return instruction.validity == none && !program.has(Op::filter);
    case Op::load:
    case Op::load_masked:
    case Op::constant:
    case Op::lookup:
    case Op::decimal:
    case Op::scale:
    case Op::both:
    case Op::either:
    case Op::choose:
    case Op::coalesce:
    case Op::is_null:
    case Op::or_null:
    case Op::ensure:
    case Op::filter:
    case Op::check:
    case Op::key:
      return true;
    case Op::load_bits:
    case Op::load_wide:
    case Op::null:
    case Op::row_index:
    case Op::is_in:
    case Op::decimal_to_float:
    case Op::float_to_decimal:
    case Op::cumsum:
    case Op::previous:
    case Op::store_bits:
      return false;
      SAFE_SYCL_TOTAL_CASES
      return has_one_pass_form(partial_of(program, instruction).value());
  }
  return false;
}

class Planner {
 public:
  explicit Planner(const Assumptions& given)
      : given_(given),
        program_(given.program),
        values_(program_.code().size()),
        is_kept_(values_.size()) {}

  std::optional<OnePassPlan> run() {
    for (const Instruction& instruction : program_.code()) {
      if (instruction.op == Op::filter) keep(instruction.a);
      if (instruction.op == Op::check) value(instruction.a);
      if (instruction.op == Op::key) add_key(value(instruction.a));
      if (instruction.op == Op::store) add_store(instruction);
    }
    for (std::size_t i = 0; given_.totals != nullptr && i < given_.totals->tallies().size(); ++i)
      add_total(i);
    // A count takes no instruction of its own, but its operand can fail.
    for (const Instruction& instruction : program_.code()) {
      if (instruction.op == Op::count && instruction.a != none) value(instruction.a);
    }
    if (!code_.is_proved()) return std::nullopt;
    OnePassPlan plan = code_.finish();
    plan.keys = keys_;
    return plan;
  }

 private:
  Value value(std::int64_t of) {
    std::optional<Value>& known = values_[static_cast<std::size_t>(of)];
    if (!known) known = make(program_[of]);
    return *known;
  }

  Value condition(std::int64_t of) {
    const Value x = value(of);
    return x.range.high <= 1 ? x : code_.compute(Do::greater, x, code_.constant(0));
  }

  Value raised(std::int64_t of, std::int64_t exponent) {
    const Value x = of != none ? value(of) : code_.constant(1);
    return exponent > 0 ? code_.compute(Do::multiply, x, code_.constant(ten_to(exponent))) : x;
  }

  Value make(const Instruction& instruction) {
    const auto input = static_cast<std::size_t>(instruction.column);
    if (is_load(instruction.op))
      return code_.column(given_.piece.inputs[input].data, instruction.type, given_.inputs[input]);
    if (instruction.op == Op::constant) return constant(instruction);
    if (instruction.op == Op::lookup) {
      return code_.look_up(value(instruction.a), given_.piece.inputs[input], instruction.type,
                           given_.inputs[input]);
    }
    if (instruction.op == Op::apply)
      return code_.within(apply(instruction), range_of_type(instruction.type));
    if (!has_property(instruction.op, OpRow::on_decimals)) return logic(instruction);
    const Value result = instruction.op == Op::scale ? scale(instruction) : binary(instruction);
    const __int128_t most =
        instruction.type == Type::i128 ? ten_to(instruction.digits) - 1 : beyond;
    return code_.within(result, {-most, most});
  }

  Value constant(const Instruction& instruction) {
    return with_type(instruction.type, [&]<class T>(T /*type*/) {
      if constexpr (raw_integer<T>) {
        const auto small =
            rules::convert<std::int64_t>::apply(static_cast<T>(constant_bits(instruction)));
        if (!small.failed) return code_.constant(small.value);
      }
      return code_.constant(beyond);
    });
  }

  // Only a decimal instruction has a shift that counts.
  std::pair<Value, Value> operands(const Instruction& instruction) {
    const std::int64_t shift = instruction.op == Op::decimal ? instruction.shift : 0;
    const Value a = raised(instruction.a, shift);
    return {a, raised(instruction.b, -shift)};
  }

  Value binary(const Instruction& instruction) {
    auto [a, b] = operands(instruction);
    const auto is_not = [&](Do what) {
      return code_.compute(Do::equal, code_.compute(what, a, b), code_.constant(0));
    };
    switch (rule_of(instruction)) {
      case Rule::add:
        return code_.compute(Do::add, a, b);
      case Rule::sub:
        return code_.compute(Do::subtract, a, b);
      case Rule::mul:
        return code_.compute(Do::multiply, a, b);
      case Rule::div:
        return code_.compute(Do::divide, a, b);
      case Rule::mod:
        // The least value of a type has no remainder by -1.
        if (const Range own = range_of_type(instruction.type); own.low < 0)
          a = code_.within(a, {own.low + 1, own.high});
        return code_.compute(Do::remainder, a, b);
      case Rule::least:
        return code_.compute(Do::least, a, b);
      case Rule::greatest:
        return code_.compute(Do::greatest, a, b);
      case Rule::bit_and:
      case Rule::bit_or:
        // Only on conditions, which is how checks of bounds use them.
        if (std::min(a.range.low, b.range.low) < 0 || std::max(a.range.high, b.range.high) > 1)
          return code_.constant(beyond);
        return code_.compute(rule_of(instruction) == Rule::bit_and ? Do::least : Do::greatest, a,
                             b);
      case Rule::eq:
        return code_.compute(Do::equal, a, b);
      case Rule::ne:
        return is_not(Do::equal);
      case Rule::lt:
        return code_.compute(Do::less, a, b);
      case Rule::le:
        return is_not(Do::greater);
      case Rule::gt:
        return code_.compute(Do::greater, a, b);
      case Rule::ge:
        return is_not(Do::less);
      default:
        // A value beyond the range cannot be proved, so the plan is given up.
        return code_.constant(beyond);
    }
  }

  Value apply(const Instruction& instruction) {
    const Rule rule = rule_of(instruction);
    if (rule == Rule::mul_div) {
      const auto [a, b] = operands(instruction);
      const Value divisor = value(instruction.c);
      return code_.compute(Do::divide, code_.compute(Do::multiply, a, b), divisor,
                           static_cast<std::uint8_t>(rounding_of(instruction)));
    }
    if (instruction.b != none) return binary(instruction);
    const Value x = value(instruction.a);
    if (rule != Rule::neg && rule != Rule::abs) return x;
    const Value negated = code_.compute(Do::subtract, code_.constant(0), x);
    return rule == Rule::neg ? negated : code_.compute(Do::greatest, negated, x);
  }

  Value scale(const Instruction& instruction) {
    Value x = value(instruction.a);
    if (instruction.b != none || instruction.shift > 0)
      x = code_.compute(Do::multiply, x, raised(instruction.b, instruction.shift));
    if (instruction.c == none && instruction.shift >= 0) return x;
    return code_.compute(Do::divide, x, raised(instruction.c, -instruction.shift),
                         instruction.rounding != none
                             ? static_cast<std::uint8_t>(instruction.rounding)
                             : one_pass::exact);
  }

  // No value is null here, and a failure in any branch ends the pass.
  Value logic(const Instruction& instruction) {
    if (instruction.op == Op::both || instruction.op == Op::either) {
      const Value a = condition(instruction.a);
      return code_.compute(instruction.op == Op::both ? Do::least : Do::greatest, a,
                           condition(instruction.b));
    }
    if (instruction.op == Op::choose) {
      const Value holds = condition(instruction.a);
      const Value first = value(instruction.b);
      const Value second = value(instruction.c);
      const Value change =
          code_.compute(Do::multiply, code_.compute(Do::subtract, first, second), holds);
      Value chosen = code_.compute(Do::add, change, second);
      chosen.range = {std::min(first.range.low, second.range.low),
                      std::max(first.range.high, second.range.high)};
      if (chosen.from == one_pass::From::constant)
        return code_.constant(static_cast<std::int64_t>(chosen.operand));
      return chosen;
    }
    const Value x = value(instruction.a);
    if (instruction.op == Op::ensure) code_.within(value(instruction.b), {1, beyond});
    return instruction.op == Op::is_null ? code_.constant(0) : x;
  }

  // A comparison with a constant needs no value, and the right side of an AND sees fewer rows.
  void keep(std::int64_t of) {
    if (is_kept_[static_cast<std::size_t>(of)]) return;
    is_kept_[static_cast<std::size_t>(of)] = true;
    const Instruction& instruction = program_[of];
    if (instruction.op == Op::both) {
      keep(instruction.a);
      return keep(instruction.b);
    }
    const Rule rule = rule_of(instruction);
    if ((instruction.op == Op::apply || instruction.op == Op::decimal) && is_comparison(rule) &&
        rule != Rule::ne) {
      const auto [x, limit] = operands(instruction);
      if (limit.from == one_pass::From::constant) {
        const __int128_t at = limit.range.low;
        const Range range{rule == Rule::gt ? at + 1 : at, rule == Rule::lt ? at - 1 : at};
        return code_.keep(x, {rule == Rule::lt || rule == Rule::le ? -beyond : range.low,
                              rule == Rule::gt || rule == Rule::ge ? beyond : range.high});
      }
    }
    code_.keep(value(of), {1, beyond});
  }

  void add_key(const Value& key) {
    const Range range =
        keys_.emplace_back(given_.keys.empty() ? key.range : given_.keys[keys_.size()]);
    one_pass::Action& action = code_.use(Do::key, key);
    action.target = static_cast<std::uint64_t>(range.low);
    action.limit = static_cast<std::uint64_t>(range.high - range.low);
  }

  void add_store(const Instruction& sink) {
    one_pass::Action& action = code_.use(Do::store, value(sink.a));
    action.mode = static_cast<std::uint8_t>(sink.type);
    action.target = static_cast<std::uint64_t>(sink.column);
  }

  void add_total(std::size_t index) {
    const host::Tally& tally = given_.totals->tallies()[index];
    if (tally.partial == Partial::rows || tally.partial == Partial::count) return;
    const Do extreme = tally.partial == Partial::min ? Do::min : Do::max;
    code_.use(tally.partial == Partial::integer_sum ? Do::sum : extreme, value(tally.a)).target =
        index;
  }

  const Assumptions& given_;
  const Program& program_;
  OnePassCode code_;
  std::vector<std::optional<Value>> values_;
  std::vector<bool> is_kept_;  // for each condition, whether an action already keeps its rows
  std::vector<Range> keys_;
};

}  // namespace

bool suits_one_pass(const Program& program, const Piece& piece) {
  if (program.code().size() > most_steps || piece.rows < one_pass::rows_in_tile) return false;
  bool has_totals = false;
  return std::ranges::all_of(program.code(), [&](const Instruction& instruction) {
    const auto has = [&](std::int64_t input) {
      return input != none && piece.inputs[static_cast<std::size_t>(input)].data != nullptr &&
             piece.inputs[static_cast<std::size_t>(input)].length != 0;
    };
    if ((is_load(instruction.op) || instruction.op == Op::lookup) &&
        (has(instruction.validity) || !has(instruction.column)))
      return false;
    // The totals are added last, so none may come before a filter.
    if (instruction.op == Op::filter && has_totals) return false;
    has_totals |= is_sink(instruction.op) && instruction.op != Op::filter;
    return has_one_pass_form(program, instruction);
  });
}

std::optional<OnePassPlan> plan_one_pass(const Assumptions& given) { return Planner(given).run(); }

}  // namespace safe_sycl::device
