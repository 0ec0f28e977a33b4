// A program that has been checked, so that running it can trust every index and type in it.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "format.hpp"
#include "rule_table.hpp"

namespace safe_sycl::engine {

// What a rule takes and gives when it is applied at one type.
struct Signature {
  const char* name = nullptr;  // null if the rule does not take that type
  std::size_t arity = 0;
  std::array<Type, 3> operands{};
  Type result = Type::u8;
  bool has_policies = false;
  bool takes_bounds = false;
  bool lean = false;
};

const Signature& signature_of(Rule rule, Type type);

// How a program uses one of its inputs or outputs.
struct Use {
  std::uint64_t bits = 0;      // of one element
  bool table = false;          // it is indexed by value rather than by row
  std::int64_t covers = none;  // for a validity bitmap or mask, the input whose nulls it gives
};

struct BadProgram : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

constexpr Rule rule_of(const Instruction& instruction) {
  return static_cast<Rule>(instruction.rule);
}

constexpr bool is_comparison(Rule rule) {
  return rule == Rule::eq || rule == Rule::ne || rule == Rule::lt || rule == Rule::le ||
         rule == Rule::gt || rule == Rule::ge;
}

constexpr rounding rounding_of(const Instruction& instruction) {
  return instruction.rounding == none ? rounding::toward_zero
                                      : static_cast<rounding>(instruction.rounding);
}

// The bytes of a constant, lowest first.
constexpr raw::u128 constant_bits(const Instruction& instruction) {
  const auto join = [](std::int64_t high, std::int64_t low) {
    return static_cast<std::uint64_t>(high) << 32 | static_cast<std::uint32_t>(low);
  };
  return {join(instruction.word3, instruction.word2), join(instruction.word1, instruction.word0)};
}

class Program {
 public:
  // Throws BadProgram.
  Program(std::vector<Instruction> code, std::size_t inputs, std::size_t outputs);

  [[nodiscard]] const std::vector<Instruction>& code() const { return code_; }
  [[nodiscard]] const std::vector<Use>& inputs() const { return inputs_; }
  [[nodiscard]] const std::vector<Use>& outputs() const { return outputs_; }
  [[nodiscard]] const Instruction& operator[](std::int64_t value) const {
    return code_[static_cast<std::size_t>(value)];
  }
  [[nodiscard]] bool has(Op op) const { return ops_[static_cast<std::size_t>(op)]; }
  [[nodiscard]] bool has_totals() const { return has(Op::key) || any_has(OpRow::total); }
  // Whether the rows must be taken in order, because a value depends on earlier rows.
  [[nodiscard]] bool is_sequential() const { return any_has(OpRow::sequential); }
  // For each instruction, whether its value can be null.
  [[nodiscard]] std::vector<bool> nullable() const;
  // The values of the list that a tree of pairs stands for, from left to right. `none` is empty.
  [[nodiscard]] std::vector<std::int64_t> listed_in(std::int64_t list) const;
  [[nodiscard]] bool same_as(const Program& other) const;

 private:
  [[nodiscard]] bool any_has(OpRow::Property property) const {
    return (properties_ & property) != 0;
  }
  void check_fields(const Instruction& instruction, std::int64_t position) const;
  void check_apply(const Instruction& instruction);
  [[nodiscard]] bool types_match(const Instruction& instruction) const;
  void use_columns(const Instruction& instruction);

  std::vector<Instruction> code_;
  std::vector<Use> inputs_;
  std::vector<Use> outputs_;
  std::bitset<op_rows.size()> ops_;
  std::uint32_t properties_ = 0;  // those of all its instructions
};

}  // namespace safe_sycl::engine
