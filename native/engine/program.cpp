#include "program.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "element_operation.hpp"
#include "totals/families.hpp"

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

bool up_to(std::int64_t value, std::int64_t last) { return value >= 0 && value <= last; }

// Whether the value is the number of one of an enum's `count` members.
template <class Enum>
bool is_member(Enum value, std::size_t count) {
  return static_cast<std::uint64_t>(value) < count;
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
    check_fields(instruction, position++);
    if (instruction.op == Op::apply) check_apply(instruction);
    require(types_match(instruction), "operands and results of matching types");
    use_columns(instruction);
    ops_.set(static_cast<std::size_t>(instruction.op));
    properties_ |= op_row(instruction.op).properties;
  }
  require(!has_totals() || outputs_.empty(), "either totals or outputs");
  const auto refuses_keys = [](const Instruction& instruction) {
    return is_total(instruction.op) && !has_property(instruction.op, OpRow::takes_keys);
  };
  require(!has(Op::key) || std::ranges::none_of(code_, refuses_keys),
          "no keys beside a total that takes none");
}

void Program::check_fields(const Instruction& instruction, std::int64_t position) const {
  require(is_member(instruction.op, op_rows.size()) && is_member(instruction.type, type_count) &&
              is_member(instruction.policy, policy_count) &&
              (instruction.rule == none || is_member(instruction.rule, signatures.size())) &&
              (instruction.rounding == none || is_member(instruction.rounding, rounding_count)),
          "known operations, types and options");
  require(instruction.digits == none || up_to(instruction.digits, most_digits),
          "at most 38 digits");
  require(up_to(instruction.shift + 2 * most_digits, 4 * most_digits), "a smaller change of scale");
  for (const std::int64_t operand :
       {instruction.a, instruction.b, instruction.c, instruction.low, instruction.high}) {
    require(operand == none || (up_to(operand, position - 1) && !is_sink((*this)[operand].op)),
            "operands that are earlier values");
  }
  const OpRow& row = op_row(instruction.op);
  const std::array operands{instruction.a, instruction.b, instruction.c};
  for (std::size_t i = 0; i < operands.size(); ++i) {
    require(operands.at(i) != none ? i < row.most_operands : i >= row.fewest_operands,
            "the operands that each opcode takes");
  }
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

bool Program::types_match(const Instruction& instruction) const {
  const auto is = [&](std::int64_t operand, Type type) {
    return operand == none || (*this)[operand].type == type;
  };
  const Type result = instruction.type;
  const Type first = instruction.a != none ? (*this)[instruction.a].type : result;
  const bool small_shift = up_to(instruction.shift, most_digits);
  const bool decimal_result = result == Type::i128 && instruction.digits != none;
  const Rule rule = rule_of(instruction);
  switch (instruction.op) {
    case Op::load:
    case Op::load_masked:
    case Op::constant:
    case Op::null:
    case Op::apply:
      return true;
    case Op::load_bits:
    case Op::is_in:
    case Op::is_null:
    case Op::pair:
      return result == Type::u8;
    case Op::load_wide:
      return decimal_result;
    case Op::row_index:
      return result == Type::i64;
    case Op::lookup:
      return !is_float(first);
    case Op::find:
      return result == Type::u32 && !is_float(first) && is(instruction.b, Type::u32);
    case Op::search:
      return result == Type::u32 && is(instruction.b, Type::u32) && is(instruction.c, Type::u32);
    case Op::decimal:
      return first == Type::i128 && is(instruction.b, Type::i128) &&
             up_to(instruction.shift + most_digits, 2 * most_digits) &&
             (is_comparison(rule) ? result == Type::u8
                                  : decimal_result && (rule == Rule::add || rule == Rule::sub ||
                                                       rule == Rule::mod || rule == Rule::least ||
                                                       rule == Rule::greatest));
    case Op::scale:
      return first == Type::i128 && is(instruction.b, Type::i128) &&
             is(instruction.c, Type::i128) && decimal_result;
    case Op::decimal_to_float:
      return first == Type::i128 && is_float(result) && small_shift;
    case Op::float_to_decimal:
      return is_float(first) && decimal_result && small_shift;
    case Op::both:
    case Op::either:
      return result == Type::u8 && first == Type::u8 && is(instruction.b, Type::u8);
    case Op::choose:
      return first == Type::u8 && is(instruction.b, result) && is(instruction.c, result);
    case Op::coalesce:
    case Op::or_null:
    case Op::check:
    case Op::store:
      return first == result && is(instruction.b, result);
    case Op::ensure:
      return first == result && is(instruction.b, Type::u8);
    case Op::cumsum:
    case Op::previous:
      return first == result && std::ranges::none_of(listed_in(instruction.b), [&](auto key) {
               return is_float((*this)[key].type);
             });
    case Op::filter:
    case Op::store_bits:
      return first == Type::u8;
    case Op::key:
      return first == result && !is_float(first) &&
             (instruction.column == none || first == Type::u32);
      SAFE_SYCL_TOTAL_CASES
      return is(instruction.b,
                has_property(instruction.op, OpRow::takes_position) ? Type::i64 : first) &&
             with_state<bool>(instruction.op, first,
                              [&]<class State>(std::type_identity<State>, auto /*type*/) {
                                return State::gives(instruction);
                              });
  }
  return false;
}

// Records how the instruction uses the inputs and outputs that it names.
void Program::use_columns(const Instruction& instruction) {
  const Op op = instruction.op;
  const bool holds_operands = op == Op::is_in || op == Op::search;
  std::uint64_t bits =
      bits_in_element((holds_operands ? (*this)[instruction.a] : instruction).type);
  if (op == Op::find) bits = bits_of<raw::u64>;
  if (op == Op::load_bits || op == Op::store_bits) bits = 1;
  if (op == Op::load_wide) bits = bits_of<raw::i256>;
  if (has_property(op, OpRow::loads | OpRow::reads_table)) {
    const bool table = !is_load(op);
    use(inputs_, instruction.column, {bits, table});
    if (instruction.validity == none) return;
    use(inputs_, instruction.validity,
        {op == Op::load_masked ? 8U : 1U, table, instruction.column});
  } else if (op == Op::key && instruction.column != none) {
    use(inputs_, instruction.column, {bits, true});
  } else if (op == Op::store || op == Op::store_bits) {
    use(outputs_, instruction.column, {bits});
    if (instruction.validity != none) use(outputs_, instruction.validity, {1});
  }
}

std::vector<bool> Program::nullable() const {
  std::vector<bool> nullable;
  const auto is = [&](std::int64_t value) {
    return value != none && nullable[static_cast<std::size_t>(value)];
  };
  for (const Instruction& instruction : code_) {
    const bool makes_nulls = instruction.validity != none ||
                             instruction.policy == Policy::checked ||
                             has_property(instruction.op, OpRow::makes_nulls);
    const bool takes_nulls = is(instruction.a) || is(instruction.b) ||
                             (instruction.op != Op::ensure && is(instruction.c));
    nullable.push_back(makes_nulls || (takes_nulls && instruction.op != Op::pair));
  }
  return nullable;
}

std::vector<std::int64_t> Program::listed_in(std::int64_t list) const {
  std::vector<std::int64_t> values;
  for (std::vector waiting{list}; !waiting.empty();) {
    const std::int64_t next = waiting.back();
    waiting.pop_back();
    if (next == none) continue;
    if ((*this)[next].op == Op::pair) {
      waiting.insert(waiting.end(), {(*this)[next].b, (*this)[next].a});
    } else {
      values.push_back(next);
    }
  }
  return values;
}

bool Program::same_as(const Program& other) const {
  return std::ranges::equal(code_, other.code_, [](const Instruction& a, const Instruction& b) {
    return std::memcmp(&a, &b, sizeof a) == 0;
  });
}

}  // namespace safe_sycl::engine
