// A program that has been checked, so that running it can trust every index and type in it.
#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "format.hpp"
#include "rules.hpp"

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
  std::int64_t covers = none;  // for a validity, which may be left out: the input that it is for
};

struct BadProgram : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

constexpr bool is_sink(Op op) { return op >= Op::filter; }
constexpr bool is_total(Op op) { return op >= Op::sum; }
constexpr bool is_load(Op op) { return op <= Op::load_wide; }
constexpr Rule rule_of(const Instruction& step) { return static_cast<Rule>(step.rule); }
constexpr bool is_comparison(Rule rule) { return rule >= Rule::eq && rule <= Rule::ge; }

constexpr rounding rounding_of(const Instruction& step) {
  return step.rounding == none ? rounding::toward_zero : static_cast<rounding>(step.rounding);
}

// The bytes of a constant, lowest first.
constexpr raw::u128 constant_bits(const Instruction& step) {
  const auto join = [](std::int64_t high, std::int64_t low) {
    return static_cast<std::uint64_t>(high) << 32 | static_cast<std::uint32_t>(low);
  };
  return {join(step.word3, step.word2), join(step.word1, step.word0)};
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
  [[nodiscard]] bool has(Op op) const { return (ops_ >> static_cast<int>(op) & 1U) != 0; }
  [[nodiscard]] bool has_totals() const {
    return has(Op::key) || ops_ >> static_cast<int>(Op::sum) != 0;
  }
  // Each row depends on those before it.
  [[nodiscard]] bool is_sequential() const { return has(Op::cumsum) || has(Op::previous); }
  // For each instruction, whether its value can be null.
  [[nodiscard]] std::vector<bool> nullable() const;
  [[nodiscard]] bool same_as(const Program& other) const;

 private:
  void check_operands(const Instruction& step, std::int64_t position) const;
  void check_source(const Instruction& step);
  void check_apply(const Instruction& step);
  void check_computation(const Instruction& step) const;
  void check_sink(const Instruction& step);

  std::vector<Instruction> code_;
  std::vector<Use> inputs_;
  std::vector<Use> outputs_;
  std::uint64_t ops_ = 0;
};

}  // namespace safe_sycl::engine
