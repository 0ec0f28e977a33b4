#include "fusion.hpp"

#include <algorithm>
#include <string_view>

#include "../../engine/wide_integers.hpp"
#include "fused_code.hpp"

namespace safe_sycl::device {
namespace {

using namespace engine;
using fused::Do;
using Value = FusedCode::Value;

// The number of a saved value must fit a byte.
constexpr std::size_t most_steps = 200;

__int128_t ten_to(std::int64_t exponent) {
  return exponent < 20 ? power_of_ten<std::uint64_t>(exponent) : beyond;
}

bool has_fused_form(const Program& program, const Instruction& step) {
  if (is_float(step.type) && step.op != Op::mean) return false;
  switch (step.op) {
    case Op::apply: {
      const Rule rule = rule_of(step);
      constexpr std::array others{Rule::add,   Rule::sub,      Rule::mul,      Rule::div,
                                  Rule::mod,   Rule::mul_div,  Rule::neg,      Rule::abs,
                                  Rule::least, Rule::greatest, Rule::identity, Rule::bit_and,
                                  Rule::bit_or};
      const std::string_view name = signature_of(rule, program[step.a].type).name;
      return step.low == none && step.policy != Policy::overflowing &&
             (is_comparison(rule) || name.starts_with("convert_to_") ||
              std::ranges::count(others, rule) != 0);
    }
    case Op::store:
      return step.validity == none && !program.has(Op::filter);
    default:
      constexpr std::array without{Op::load_bits, Op::load_wide,  Op::null,
                                   Op::row_index, Op::is_in,      Op::cumsum,
                                   Op::previous,  Op::store_bits, Op::exact_dot};
      return std::ranges::count(without, step.op) == 0;
  }
}

class Fuser {
 public:
  explicit Fuser(const Assumptions& given)
      : given_(given),
        program_(given.program),
        values_(program_.code().size()),
        is_kept_(values_.size()) {}

  std::optional<Fusion> run() {
    for (const Instruction& step : program_.code()) {
      if (step.op == Op::filter) keep(step.a);
      if (step.op == Op::check) value(step.a);
      if (step.op == Op::key) add_key(value(step.a));
      if (step.op == Op::store) add_store(step);
    }
    for (std::size_t i = 0; given_.totals != nullptr && i < given_.totals->sources().size(); ++i)
      add_total(i);
    // A count takes no step of its own, but its operand can fail.
    for (const Instruction& step : program_.code()) {
      if (step.op == Op::count && step.a != none) value(step.a);
    }
    if (!code_.is_proved()) return std::nullopt;
    Fusion fusion = code_.finish();
    fusion.keys = keys_;
    return fusion;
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

  Value make(const Instruction& step) {
    const auto input = static_cast<std::size_t>(step.column);
    if (is_load(step.op))
      return code_.column(given_.piece.inputs[input].data, step.type, given_.inputs[input]);
    if (step.op == Op::constant) return constant(step);
    if (step.op == Op::lookup) {
      return code_.look_up(value(step.a), given_.piece.inputs[input], step.type,
                           given_.inputs[input]);
    }
    if (step.op == Op::apply) return code_.within(apply(step), range_of_type(step.type));
    if (step.op > Op::scale) return logic(step);
    const Value result = step.op == Op::scale ? scale(step) : binary(step);
    const __int128_t most = step.type == Type::i128 ? ten_to(step.digits) - 1 : beyond;
    return code_.within(result, {-most, most});
  }

  Value constant(const Instruction& step) {
    return with_type(step.type, [&]<class T>(T /*type*/) {
      if constexpr (raw_integer<T>) {
        const auto small = rules::convert<std::int64_t>::apply(static_cast<T>(constant_bits(step)));
        if (!small.failed) return code_.constant(small.value);
      }
      return code_.constant(beyond);
    });
  }

  // Only a decimal instruction has a shift that counts.
  std::pair<Value, Value> operands(const Instruction& step) {
    const std::int64_t shift = step.op == Op::decimal ? step.shift : 0;
    const Value a = raised(step.a, shift);
    return {a, raised(step.b, -shift)};
  }

  Value binary(const Instruction& step) {
    auto [a, b] = operands(step);
    const auto is_not = [&](Do what) {
      return code_.compute(Do::equal, code_.compute(what, a, b), code_.constant(0));
    };
    switch (rule_of(step)) {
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
        if (const Range own = range_of_type(step.type); own.low < 0)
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
        return code_.compute(rule_of(step) == Rule::bit_and ? Do::least : Do::greatest, a, b);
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
      default:
        return is_not(Do::less);
    }
  }

  Value apply(const Instruction& step) {
    const Rule rule = rule_of(step);
    if (rule == Rule::mul_div) {
      const auto [a, b] = operands(step);
      const Value divisor = value(step.c);
      return code_.compute(Do::divide, code_.compute(Do::multiply, a, b), divisor,
                           static_cast<std::uint8_t>(rounding_of(step)));
    }
    if (step.b != none) return binary(step);
    const Value x = value(step.a);
    if (rule != Rule::neg && rule != Rule::abs) return x;
    const Value negated = code_.compute(Do::subtract, code_.constant(0), x);
    return rule == Rule::neg ? negated : code_.compute(Do::greatest, negated, x);
  }

  Value scale(const Instruction& step) {
    Value x = value(step.a);
    if (step.b != none || step.shift > 0)
      x = code_.compute(Do::multiply, x, raised(step.b, step.shift));
    if (step.c == none && step.shift >= 0) return x;
    return code_.compute(
        Do::divide, x, raised(step.c, -step.shift),
        step.rounding != none ? static_cast<std::uint8_t>(step.rounding) : fused::exact);
  }

  // No value is null here, and a failure in any branch ends the pass.
  Value logic(const Instruction& step) {
    if (step.op == Op::both || step.op == Op::either) {
      const Value a = condition(step.a);
      return code_.compute(step.op == Op::both ? Do::least : Do::greatest, a, condition(step.b));
    }
    if (step.op == Op::choose) {
      const Value holds = condition(step.a);
      const Value first = value(step.b);
      const Value second = value(step.c);
      const Value change =
          code_.compute(Do::multiply, code_.compute(Do::subtract, first, second), holds);
      Value chosen = code_.compute(Do::add, change, second);
      chosen.range = {std::min(first.range.low, second.range.low),
                      std::max(first.range.high, second.range.high)};
      if (chosen.from == fused::From::constant)
        return code_.constant(static_cast<std::int64_t>(chosen.operand));
      return chosen;
    }
    const Value x = value(step.a);
    if (step.op == Op::ensure) code_.within(value(step.b), {1, beyond});
    return step.op == Op::is_null ? code_.constant(0) : x;
  }

  // A comparison with a constant needs no value, and the right side of an AND sees fewer rows.
  void keep(std::int64_t of) {
    if (is_kept_[static_cast<std::size_t>(of)]) return;
    is_kept_[static_cast<std::size_t>(of)] = true;
    const Instruction& step = program_[of];
    if (step.op == Op::both) {
      keep(step.a);
      return keep(step.b);
    }
    const Rule rule = rule_of(step);
    if ((step.op == Op::apply || step.op == Op::decimal) && is_comparison(rule) &&
        rule != Rule::ne) {
      const auto [x, limit] = operands(step);
      if (limit.from == fused::From::constant) {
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
    fused::Step& step = code_.use(Do::key, key);
    step.target = static_cast<std::uint64_t>(range.low);
    step.limit = static_cast<std::uint64_t>(range.high - range.low);
  }

  void add_store(const Instruction& sink) {
    fused::Step& step = code_.use(Do::store, value(sink.a));
    step.mode = static_cast<std::uint8_t>(sink.type);
    step.target = static_cast<std::uint64_t>(sink.column);
  }

  void add_total(std::size_t index) {
    const host::Totals::Source& source = given_.totals->sources()[index];
    if (source.kind == Partial::rows || source.kind == Partial::count) return;
    const Do extreme = source.kind == Partial::min ? Do::min : Do::max;
    code_.use(source.kind == Partial::integer_sum ? Do::sum : extreme, value(source.a)).target =
        index;
  }

  const Assumptions& given_;
  const Program& program_;
  FusedCode code_;
  std::vector<std::optional<Value>> values_;
  std::vector<bool> is_kept_;  // for each condition, whether a step already keeps its rows
  std::vector<Range> keys_;
};

}  // namespace

bool may_fuse(const Program& program, const Piece& piece) {
  if (program.code().size() > most_steps || piece.rows < fused::rows_in_tile) return false;
  bool has_totals = false;
  return std::ranges::all_of(program.code(), [&](const Instruction& step) {
    const auto has = [&](std::int64_t input) {
      return input != none && piece.inputs[static_cast<std::size_t>(input)].data != nullptr &&
             piece.inputs[static_cast<std::size_t>(input)].length != 0;
    };
    if ((is_load(step.op) || step.op == Op::lookup) && (has(step.validity) || !has(step.column)))
      return false;
    // The totals are added last, so none may come before a filter.
    if (step.op == Op::filter && has_totals) return false;
    has_totals |= is_sink(step.op) && step.op != Op::filter;
    return has_fused_form(program, step);
  });
}

std::optional<Fusion> fuse(const Assumptions& given) { return Fuser(given).run(); }

}  // namespace safe_sycl::device
