#include "program.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "judge.hpp"

namespace safe_sycl::engine {
namespace {

template <class Row, class... T>
struct Describe {
  using Judge = judge<Row, T...>;
  static constexpr Signature named(const char* name, bool lean) {
    return {name,
            sizeof...(T),
            {type_of<T>()...},
            type_of<typename Judge::R>(),
            Row::has_policies,
            Judge::takes_bounds,
            lean};
  }
};

template <class Row, class T>
constexpr Signature describe(const char* name) {
  if constexpr (Row::takes(type_of<T>())) {
    return Row::template at<Describe, T>::named(name, Row::is_lean(type_of<T>()));
  } else {
    return {};
  }
}

template <class Row>
constexpr std::array<Signature, type_count> describe_all(const char* name) {
#define SAFE_SYCL_AT(type) describe<Row, raw::type>(name),
  return {SAFE_SYCL_TYPES(SAFE_SYCL_AT)};
#undef SAFE_SYCL_AT
}

#define SAFE_SYCL_DESCRIBE(name, ...) describe_all<rows::name>(#name),
constexpr std::array signatures{SAFE_SYCL_RULES(SAFE_SYCL_DESCRIBE)};
#undef SAFE_SYCL_DESCRIBE

void require(bool holds, const char* wanted) {
  if (!holds) throw BadProgram(std::string("a program needs ") + wanted);
}

template <class Enum>
bool up_to(Enum value, Enum last) {
  return value >= Enum{} && value <= last;
}

void use(std::vector<Use>& uses, std::int64_t index, Use how) {
  require(index >= 0 && std::cmp_less(index, uses.size()), "columns that exist");
  Use& known = uses[static_cast<std::size_t>(index)];
  const bool agrees = known.bits == how.bits && known.table == how.table &&
                      (known.covers == none) == (how.covers == none) &&
                      (!how.table || known.covers == how.covers);
  require(known.bits == 0 || agrees, "one use for each column");
  known = how;
}

std::uint64_t bits_in_element(Type type) { return 8 * bytes_of(type); }

}  // namespace

const Signature& signature_of(Rule rule, Type type) {
  return signatures.at(static_cast<std::size_t>(rule)).at(static_cast<std::size_t>(type));
}

Program::Program(std::vector<Instruction> code, std::size_t inputs, std::size_t outputs)
    : code_(std::move(code)), inputs_(inputs), outputs_(outputs) {
  require(std::cmp_less_equal(code_.size(), most_instructions), "fewer instructions");
  std::int64_t position = 0;
  for (const Instruction& step : code_) {
    check_operands(step, position++);
    ops_ |= std::uint64_t{1} << static_cast<int>(step.op);
    if (step.op < Op::apply) {
      check_source(step);
    } else if (step.op == Op::apply) {
      check_apply(step);
    } else if (is_sink(step.op)) {
      check_sink(step);
    } else {
      check_computation(step);
    }
  }
  require(!has_totals() || outputs_.empty(), "either totals or outputs");
  require(!has(Op::key) || !(has(Op::dot) || has(Op::exact_dot) || has(Op::exact_sum)),
          "no keys beside a dot product or an exact sum");
}

void Program::check_operands(const Instruction& step, std::int64_t position) const {
  require(up_to(step.op, Op::count) && up_to(step.type, Type::f64) &&
              up_to(step.policy, Policy::checked) && step.rule >= none &&
              step.rule < static_cast<std::int64_t>(Rule::count) && step.rounding >= none &&
              step.rounding <= static_cast<std::int64_t>(rounding::half_to_even),
          "known operations, types and options");
  require(step.digits == none || up_to(step.digits, most_digits), "at most 38 digits");
  require(up_to(step.shift + 2 * most_digits, 4 * most_digits), "a smaller change of scale");
  for (const std::int64_t operand : {step.a, step.b, step.c, step.low, step.high}) {
    require(operand == none || (up_to(operand, position - 1) && !is_sink((*this)[operand].op)),
            "operands that are earlier values");
  }
  const bool takes_operand = step.op >= Op::lookup && step.op != Op::count;
  require(!takes_operand || step.a != none, "an operand");
}

void Program::check_source(const Instruction& step) {
  if (step.op == Op::row_index) require(step.type == Type::i64, "i64 row numbers");
  if (step.op >= Op::constant && step.op <= Op::row_index) return;
  std::uint64_t bits = bits_in_element(step.type);
  if (step.op == Op::load_bits || step.op == Op::is_in) {
    require(step.type == Type::u8, "u8 conditions");
    bits = step.op == Op::is_in ? bits_in_element((*this)[step.a].type) : 1;
  } else if (step.op == Op::load_wide) {
    require(step.type == Type::i128 && step.digits != none, "decimals as i128");
    bits = bits_of<raw::i256>;
  } else if (step.op == Op::lookup) {
    require(!is_float((*this)[step.a].type), "an integer index");
  }
  const bool table = !is_load(step.op);
  use(inputs_, step.column, {bits, table});
  if (step.validity == none) return;
  use(inputs_, step.validity, {step.op == Op::load_masked ? 8U : 1U, table, step.column});
}

void Program::check_apply(const Instruction& step) {
  require(step.rule != none, "a rule to apply");
  const Signature& signature = signature_of(rule_of(step), (*this)[step.a].type);
  require(signature.name != nullptr && signature.result == step.type, "a type that its rule takes");
  const std::array operands{step.a, step.b, step.c};
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const bool given = operands.at(i) != none;
    require(given == (i < signature.arity) &&
                (!given || (*this)[operands.at(i)].type == signature.operands.at(i)),
            "the operands that its rule takes");
  }
  require(signature.has_policies || step.policy == Policy::throwing, "a policy that its rule has");
  if (step.policy == Policy::overflowing) use(outputs_, step.column, {1});
  if (step.low == none && step.high == none) return;
  for (const std::int64_t limit : {step.low, step.high}) {
    require(signature.takes_bounds && limit != none && (*this)[limit].op == Op::constant &&
                (*this)[limit].type == step.type,
            "constant bounds of the result's type");
  }
}

void Program::check_computation(const Instruction& step) const {
  const auto is = [&](std::int64_t value, Type type) {
    return value != none && (*this)[value].type == type;
  };
  const auto is_if_given = [&](std::int64_t value, Type type) {
    return value == none || is(value, type);
  };
  const auto fits = [&] {
    const bool small_shift = up_to(step.shift, most_digits);
    const bool decimal_result = step.type == Type::i128 && step.digits != none;
    const Rule rule = rule_of(step);
    switch (step.op) {
      case Op::decimal:
        return is(step.a, Type::i128) && is(step.b, Type::i128) &&
               up_to(step.shift + most_digits, 2 * most_digits) &&
               (is_comparison(rule) ? step.type == Type::u8
                                    : decimal_result && (rule == Rule::add || rule == Rule::sub ||
                                                         rule == Rule::mod || rule == Rule::least ||
                                                         rule == Rule::greatest));
      case Op::scale:
        return is(step.a, Type::i128) && is_if_given(step.b, Type::i128) &&
               is_if_given(step.c, Type::i128) && decimal_result;
      case Op::decimal_to_float:
        return is(step.a, Type::i128) && is_float(step.type) && small_shift;
      case Op::float_to_decimal:
        return is_float((*this)[step.a].type) && decimal_result && small_shift;
      case Op::both:
      case Op::either:
        return step.type == Type::u8 && is(step.a, Type::u8) && is(step.b, Type::u8);
      case Op::choose:
        return is(step.a, Type::u8) && is(step.b, step.type) && is(step.c, step.type);
      case Op::coalesce:
        return is(step.a, step.type) && is(step.b, step.type);
      case Op::is_null:
        return step.type == Type::u8;
      case Op::ensure:
        return is(step.a, step.type) && is(step.b, Type::u8);
      default:
        return is(step.a, step.type) && (step.b == none || !is_float((*this)[step.b].type));
    }
  };
  require(fits(), "operands and results of matching types");
}

void Program::check_sink(const Instruction& step) {
  if (step.op == Op::count) return require(step.type == Type::i64, "i64 counts");
  const Type own = (*this)[step.a].type;
  const bool is_dot = step.op == Op::dot || step.op == Op::exact_dot;
  require(is_dot ? step.b != none && (*this)[step.b].type == own : step.b == none,
          "a second operand for a dot product alone");
  bool fits = step.type == own;
  if (step.op == Op::filter || step.op == Op::store_bits) {
    fits = own == Type::u8;
  } else if (step.op == Op::key) {
    fits = fits && !is_float(own) && (step.column == none || own == Type::u32);
    if (step.column != none) use(inputs_, step.column, {bits_in_element(Type::u32), true});
  } else if (step.op == Op::exact_sum || step.op == Op::exact_dot) {
    fits = !is_float(own);
  } else if (step.op == Op::sum || step.op == Op::dot) {
    fits = is_float(own) ? is_float(step.type) : step.op == Op::sum && step.type == Type::i128;
  } else if (step.op == Op::mean) {
    fits = step.type == Type::f64 || (!is_float(own) && step.type == Type::i128);
  }
  require(fits, "sinks of their operands' types");
  if (step.op != Op::store && step.op != Op::store_bits) return;
  use(outputs_, step.column, {step.op == Op::store ? bits_in_element(own) : 1});
  if (step.validity != none) use(outputs_, step.validity, {1});
}

std::vector<bool> Program::nullable() const {
  std::vector<bool> nullable;
  const auto is = [&](std::int64_t value) {
    return value != none && nullable[static_cast<std::size_t>(value)];
  };
  for (const Instruction& step : code_) {
    const bool makes_nulls = step.validity != none || step.policy == Policy::checked ||
                             step.op == Op::null || step.op == Op::or_null ||
                             step.op == Op::previous;
    nullable.push_back(makes_nulls || is(step.a) || is(step.b) || is(step.c));
  }
  return nullable;
}

bool Program::same_as(const Program& other) const {
  return std::ranges::equal(code_, other.code_, [](const Instruction& a, const Instruction& b) {
    return std::memcmp(&a, &b, sizeof a) == 0;
  });
}

}  // namespace safe_sycl::engine
