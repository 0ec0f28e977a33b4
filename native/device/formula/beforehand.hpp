// Computes the instructions that have no steps: rules that are long or have options, conversions
// between decimals and floats, and running values. A pass stores the operands, the instruction's
// own kernel runs over them, and later passes read its result as a column.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "../../host/interpreter/running.hpp"
#include "passes.hpp"

namespace safe_sycl::device {

std::string kernel_beforehand(const Program& program, const Instruction& instruction);

// Fills `passes.beforehand`, and moves the state of each running value past the piece. False if a
// running sum did not fit, after which neither means anything.
bool compute_beforehand(Passes& passes, std::vector<host::RunningState>& states);

}  // namespace safe_sycl::device
