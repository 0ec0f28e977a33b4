// Turns a program's instructions into the steps of one pass over a piece. A value gets its steps
// when it is first wanted. lowering.cpp has the sources, logic and sinks, and arithmetic.cpp the
// rest.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

#include "../workspace.hpp"
#include "step_list.hpp"

namespace safe_sycl::device {

// What an integer can be, judged by the types alone. No row is ever looked at.
struct Range {
  raw::i256 least;
  raw::i256 most;

  static Range of(Type type);
  static Range of_digits(std::int64_t digits);
  [[nodiscard]] bool within(const Range& other) const {
    return least >= other.least && most <= other.most;
  }
  [[nodiscard]] bool is_narrow() const { return within(of(Type::i64)); }
};

struct Operand {
  StepId id = no_step;
  Range range{};
  bool can_fail = false;
};

// The arrays of an instruction that was computed by a kernel of its own. Any but `values` may be
// empty. For `previous` they hold only the kept rows, after the one from before the piece.
struct Beforehand {
  Array values{};
  Array status{};  // as the step `status_of` makes it
  Array marks{};   // as kernels/general.hpp makes them
  Array kept{};
  Array places{};
};

// False if the instruction has steps.
bool is_computed_beforehand(const Program& program, const Instruction& instruction);

class Lowering {
 public:
  // `piece` has been brought to the device, and `beforehand` goes by instruction.
  Lowering(const Workspace& space, const Piece& piece, std::span<const Beforehand> beforehand);

  [[nodiscard]] const StepList& steps() const { return steps_; }

  // The result can fail if an operand can. Its range is that of the first operand.
  Operand add(Function function, std::initializer_list<Operand> operands, std::uint32_t shape = 0,
              std::initializer_list<std::uint64_t> words = {});
  Operand value(std::int64_t instruction);
  Operand constant(Type type, raw::u128 bits);
  Operand load(Type type, Array array);
  Operand position(const Beforehand& counted);
  // The first operand of the instruction, with the nulls and the failures of all of them.
  Operand with_all_statuses(const Instruction& instruction);

  // Raises the failures of a sink or a running value, unless that was done before.
  void check(std::int64_t instruction);
  // Does that, and applies the filters, for all the instructions before `end`.
  void check_until(std::int64_t end);

 private:
  Operand lower(std::int64_t at);
  Operand loaded(const Instruction& instruction);
  Operand from_table(const Instruction& instruction);
  Operand probed(const Instruction& instruction);
  Operand looked_up(Type type, const Operand& index, Array table, const Column& validity = {});
  Operand read_back(std::int64_t at);
  bool keep_range(const Instruction& condition);
  void filter(std::int64_t condition);
  [[nodiscard]] Operand known(std::int64_t instruction) const;
  [[nodiscard]] Column column(std::int64_t input) const;

  Operand applied(const Instruction& instruction);
  Operand by_rule(Rule rule, Type type, const Operand& a, const Operand& b);
  Operand fitted(const Operand& x, const Range& range);
  Operand product(const Operand& a, const Operand& b);
  Operand aligned(const Instruction& instruction);
  Operand scaled(const Instruction& instruction);

  const Program& program_;
  const Piece& piece_;
  std::uint64_t first_row_;
  std::span<const Beforehand> beforehand_;
  std::vector<bool> nullable_;
  std::vector<Operand> values_;
  std::vector<bool> is_applied_;  // by instruction: it has been checked, or filtered by
  StepList steps_;
};

// The same value, which is now known to lie in `range` and to be able to fail.
inline Operand failing(const Operand& x, const Range& range) { return {x.id, range, true}; }
inline Operand ranging(const Operand& x, const Range& range) { return {x.id, range, x.can_fail}; }

}  // namespace safe_sycl::device
