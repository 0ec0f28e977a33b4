// Fits a list of steps to the interpreter, which holds only two values. A source is read again
// wherever it is an operand. Any other value is saved if it is wanted after it has been replaced.
#include <algorithm>
#include <cstdint>
#include <utility>

#include "step_list.hpp"

namespace safe_sycl::device {
namespace {

using namespace engine;

Step move(std::uint32_t number, std::uint32_t slot = 0) {
  return {.shape = slot, .function = static_cast<Function>(number)};
}

// It goes through the list twice: to learn which values are read back and when last, and then to
// write the code.
class Encoder {
 public:
  explicit Encoder(const StepList& list)
      : list_(list), last_reader_(list.size(), no_step), slots_(list.size(), no_slot) {}

  InterpreterCode code() && {
    for (const bool is_rehearsal : {true, false}) {
      is_rehearsal_ = is_rehearsal;
      code_ = {};
      first_ = no_step;
      for (StepId id = 0; id < list_.size(); ++id) {
        if (kind_of(id) != StepKind::source) add(id);
      }
    }
    return std::move(code_);
  }

 private:
  [[nodiscard]] StepKind kind_of(StepId id) const { return facts_of(list_[id].step.function).kind; }

  void emit(Step step, bool into_first = false) {
    code_.interpreter = std::max(code_.interpreter, facts_of(step.function).interpreter);
    if (into_first)
      step.function = static_cast<Function>(Step::into_first + number_of(step.function));
    code_.steps.push_back(step);
  }

  // The first value is that of step `id`.
  void save(StepId id) {
    if (is_rehearsal_) return;
    if (unused_.empty()) unused_.push_back(code_.slots++);
    slots_[id] = unused_.back();
    unused_.pop_back();
    code_.steps.push_back(move(Step::save, slots_[id]));
  }

  std::uint32_t slot_for(StepId reader, StepId id) {
    if (is_rehearsal_) last_reader_[id] = reader;
    return slots_[id];
  }

  void fetch(StepId reader, StepId id, bool into_first) {
    const bool is_source = kind_of(id) == StepKind::source;
    emit(is_source ? list_[id].step
                   : Step{.shape = slot_for(reader, id), .function = Function::restore},
         into_first);
    if (into_first) first_ = id;
  }

  void add(StepId id) {
    const auto [a, b, c] = list_[id].operands;
    // A third operand must be in a slot, where a source is put for this step alone.
    const bool lends_slot = c != no_step && kind_of(c) == StepKind::source;
    if (lends_slot) {
      fetch(id, c, true);
      save(c);
    }
    if (b != no_step && first_ == b) {
      code_.steps.push_back(move(Step::first_to_second));
    } else if (b != no_step) {
      fetch(id, b, false);
    }
    if (a != no_step && first_ != a) fetch(id, a, true);
    Step step = list_[id].step;
    if (c != no_step) step.third = slot_for(id, c);
    emit(step);

    for (const StepId operand : {a, b, c}) {
      if (operand == no_step || slots_[operand] == no_slot) continue;
      if (last_reader_[operand] == id || (lends_slot && operand == c))
        unused_.push_back(std::exchange(slots_[operand], no_slot));
    }
    if (kind_of(id) == StepKind::sink) return;
    first_ = id;
    if (last_reader_[id] != no_step) save(id);
  }

  const StepList& list_;
  std::vector<StepId> last_reader_;   // by step: the last that reads it from its slot
  std::vector<std::uint32_t> slots_;  // by step
  std::vector<std::uint32_t> unused_;
  InterpreterCode code_;
  StepId first_ = no_step;
  bool is_rehearsal_ = true;
};

}  // namespace

InterpreterCode interpreter_code(const StepList& list) { return Encoder(list).code(); }

}  // namespace safe_sycl::device
