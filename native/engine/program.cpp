#include "program.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "element_operation.hpp"

namespace safe_sycl::engine {
namespace {

template <class Row, class... T>
struct Describe {
  using Operation = element_operation<Row, T...>;
  static constexpr Signature named(const char* name, bool lean) {
    return {name,
            sizeof...(T),
            {type_of<T>()...},
            type_of<typename Operation::R>(),
            Row::has_policies,
            Operation::takes_bounds,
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
  for (const Instruction& instruction : code_) {
    check_operands(instruction, position++);
    ops_ |= std::uint64_t{1} << static_cast<int>(instruction.op);
    if (instruction.op < Op::apply) {
      check_source(instruction);
    } else if (instruction.op == Op::apply) {
      check_apply(instruction);
    } else if (is_sink(instruction.op)) {
      check_sink(instruction);
    } else {
      check_computation(instruction);
    }
  }
  require(!has_totals() || outputs_.empty(), "either totals or outputs");
  require(!has(Op::key) || !(has(Op::dot) || has(Op::exact_dot) || has(Op::exact_sum)),
          "no keys beside a dot product or an exact sum");
}

void Program::check_operands(const Instruction& instruction, std::int64_t position) const {
  require(up_to(instruction.op, Op::count) && up_to(instruction.type, Type::f64) &&
              up_to(instruction.policy, Policy::checked) && instruction.rule >= none &&
              instruction.rule < static_cast<std::int64_t>(Rule::count) &&
              instruction.rounding >= none &&
              instruction.rounding <= static_cast<std::int64_t>(rounding::half_to_even),
          "known operations, types and options");
  require(instruction.digits == none || up_to(instruction.digits, most_digits),
          "at most 38 digits");
  require(up_to(instruction.shift + 2 * most_digits, 4 * most_digits), "a smaller change of scale");
  for (const std::int64_t operand :
       {instruction.a, instruction.b, instruction.c, instruction.low, instruction.high}) {
    require(operand == none || (up_to(operand, position - 1) && !is_sink((*this)[operand].op)),
            "operands that are earlier values");
  }
  const bool takes_operand = instruction.op >= Op::lookup && instruction.op != Op::count;
  require(!takes_operand || instruction.a != none, "an operand");
}

void Program::check_source(const Instruction& instruction) {
  if (instruction.op == Op::row_index) require(instruction.type == Type::i64, "i64 row numbers");
  if (instruction.op >= Op::constant && instruction.op <= Op::row_index) return;
  std::uint64_t bits = bits_in_element(instruction.type);
  if (instruction.op == Op::load_bits || instruction.op == Op::is_in) {
    require(instruction.type == Type::u8, "u8 conditions");
    bits = instruction.op == Op::is_in ? bits_in_element((*this)[instruction.a].type) : 1;
  } else if (instruction.op == Op::load_wide) {
    require(instruction.type == Type::i128 && instruction.digits != none, "decimals as i128");
    bits = bits_of<raw::i256>;
  } else if (instruction.op == Op::lookup) {
    require(!is_float((*this)[instruction.a].type), "an integer index");
  }
  const bool table = !is_load(instruction.op);
  use(inputs_, instruction.column, {bits, table});
  if (instruction.validity == none) return;
  use(inputs_, instruction.validity,
      {instruction.op == Op::load_masked ? 8U : 1U, table, instruction.column});
}

void Program::check_apply(const Instruction& instruction) {
  require(instruction.rule != none, "a rule to apply");
  const Signature& signature = signature_of(rule_of(instruction), (*this)[instruction.a].type);
  require(signature.name != nullptr && signature.result == instruction.type,
          "a type that its rule takes");
  const std::array operands{instruction.a, instruction.b, instruction.c};
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const bool given = operands.at(i) != none;
    require(given == (i < signature.arity) &&
                (!given || (*this)[operands.at(i)].type == signature.operands.at(i)),
            "the operands that its rule takes");
  }
  require(signature.has_policies || instruction.policy == Policy::throwing,
          "a policy that its rule has");
  if (instruction.policy == Policy::overflowing) use(outputs_, instruction.column, {1});
  if (instruction.low == none && instruction.high == none) return;
  for (const std::int64_t limit : {instruction.low, instruction.high}) {
    require(signature.takes_bounds && limit != none && (*this)[limit].op == Op::constant &&
                (*this)[limit].type == instruction.type,
            "constant bounds of the result's type");
  }
}

void Program::check_computation(const Instruction& instruction) const {
  const auto is = [&](std::int64_t value, Type type) {
    return value != none && (*this)[value].type == type;
  };
  const auto is_if_given = [&](std::int64_t value, Type type) {
    return value == none || is(value, type);
  };
  const auto fits = [&] {
    const bool small_shift = up_to(instruction.shift, most_digits);
    const bool decimal_result = instruction.type == Type::i128 && instruction.digits != none;
    const Rule rule = rule_of(instruction);
    switch (instruction.op) {
      case Op::decimal:
        return is(instruction.a, Type::i128) && is(instruction.b, Type::i128) &&
               up_to(instruction.shift + most_digits, 2 * most_digits) &&
               (is_comparison(rule) ? instruction.type == Type::u8
                                    : decimal_result && (rule == Rule::add || rule == Rule::sub ||
                                                         rule == Rule::mod || rule == Rule::least ||
                                                         rule == Rule::greatest));
      case Op::scale:
        return is(instruction.a, Type::i128) && is_if_given(instruction.b, Type::i128) &&
               is_if_given(instruction.c, Type::i128) && decimal_result;
      case Op::decimal_to_float:
        return is(instruction.a, Type::i128) && is_float(instruction.type) && small_shift;
      case Op::float_to_decimal:
        return is_float((*this)[instruction.a].type) && decimal_result && small_shift;
      case Op::both:
      case Op::either:
        return instruction.type == Type::u8 && is(instruction.a, Type::u8) &&
               is(instruction.b, Type::u8);
      case Op::choose:
        return is(instruction.a, Type::u8) && is(instruction.b, instruction.type) &&
               is(instruction.c, instruction.type);
      case Op::coalesce:
        return is(instruction.a, instruction.type) && is(instruction.b, instruction.type);
      case Op::is_null:
        return instruction.type == Type::u8;
      case Op::ensure:
        return is(instruction.a, instruction.type) && is(instruction.b, Type::u8);
      default:
        return is(instruction.a, instruction.type) &&
               (instruction.b == none || !is_float((*this)[instruction.b].type));
    }
  };
  require(fits(), "operands and results of matching types");
}

void Program::check_sink(const Instruction& instruction) {
  if (instruction.op == Op::count) return require(instruction.type == Type::i64, "i64 counts");
  const Type own = (*this)[instruction.a].type;
  const bool is_dot = instruction.op == Op::dot || instruction.op == Op::exact_dot;
  require(
      is_dot ? instruction.b != none && (*this)[instruction.b].type == own : instruction.b == none,
      "a second operand for a dot product alone");
  bool fits = instruction.type == own;
  if (instruction.op == Op::filter || instruction.op == Op::store_bits) {
    fits = own == Type::u8;
  } else if (instruction.op == Op::key) {
    fits = fits && !is_float(own) && (instruction.column == none || own == Type::u32);
    if (instruction.column != none)
      use(inputs_, instruction.column, {bits_in_element(Type::u32), true});
  } else if (instruction.op == Op::exact_sum || instruction.op == Op::exact_dot) {
    fits = !is_float(own);
  } else if (instruction.op == Op::sum || instruction.op == Op::dot) {
    fits = is_float(own) ? is_float(instruction.type)
                         : instruction.op == Op::sum && instruction.type == Type::i128;
  } else if (instruction.op == Op::mean) {
    fits = instruction.type == Type::f64 || (!is_float(own) && instruction.type == Type::i128);
  }
  require(fits, "sinks of their operands' types");
  if (instruction.op != Op::store && instruction.op != Op::store_bits) return;
  use(outputs_, instruction.column, {instruction.op == Op::store ? bits_in_element(own) : 1});
  if (instruction.validity != none) use(outputs_, instruction.validity, {1});
}

std::vector<bool> Program::nullable() const {
  std::vector<bool> nullable;
  const auto is = [&](std::int64_t value) {
    return value != none && nullable[static_cast<std::size_t>(value)];
  };
  for (const Instruction& instruction : code_) {
    const bool makes_nulls = instruction.validity != none ||
                             instruction.policy == Policy::checked || instruction.op == Op::null ||
                             instruction.op == Op::or_null || instruction.op == Op::previous;
    nullable.push_back(makes_nulls || is(instruction.a) || is(instruction.b) || is(instruction.c));
  }
  return nullable;
}

bool Program::same_as(const Program& other) const {
  return std::ranges::equal(code_, other.code_, [](const Instruction& a, const Instruction& b) {
    return std::memcmp(&a, &b, sizeof a) == 0;
  });
}

}  // namespace safe_sycl::engine
