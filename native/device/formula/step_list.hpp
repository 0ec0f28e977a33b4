// The steps of one pass, each with the earlier steps that are its operands. The interpreter's code
// and a compiled kernel are both made from this.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "../../engine/steps.hpp"

namespace safe_sycl::device {

using StepId = std::size_t;
inline constexpr StepId no_step = SIZE_MAX;

struct ListedStep {
  engine::Step step;
  std::size_t words;  // how many of the step's words it uses
  std::array<StepId, 3> operands;
};

using StepList = std::vector<ListedStep>;

// interpreter_code.cpp
struct InterpreterCode {
  std::vector<engine::Step> steps;
  std::uint32_t slots = 0;  // for saved values
  engine::Interpreter interpreter = engine::Interpreter::everyday;
};
InterpreterCode interpreter_code(const StepList& list);

// paste.cpp. `source` is the PTX of kernels/formula/pasting.hpp. The kernel that it gives takes the
// words of each step in turn, after its other arguments.
std::string pasted_kernel(std::string_view source, const StepList& list);

}  // namespace safe_sycl::device
