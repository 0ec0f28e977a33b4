#include "carry.hpp"

#include <cstdint>
#include <limits>

namespace safe_sycl::host {

void Carry::begin_batch(const Execution& execution) {
  const Program& program = execution.program;
  if (program_) {
    if (!takes_batch_ || !program_->same_as(program)) {
      throw Fault(Fault::Code::argument, "a stream's batches need one program, and one end");
    }
  } else {
    const bool has_more = execution.record.last == 0;
    const auto rows = has_more ? std::numeric_limits<std::uint64_t>::max() : execution.rows;
    running.clear();
    if (program.has_totals()) totals = std::make_unique<Totals>(program, rows);
    for (const Instruction& instruction : program.code()) {
      if (is_running(instruction.op)) running.push_back(make_running(program, instruction, rows));
    }
    if (execution.carry) program_ = program;
  }
  takes_batch_ = false;
}

}  // namespace safe_sycl::host
