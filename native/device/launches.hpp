// The kernels that serve both single operations and the steps of longer programs.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "workspace.hpp"

namespace safe_sycl::device {

std::string rule_kernel(Rule rule, Type type);

// An empty array stands for one that is left out, and an empty operand for its constant.
struct RuleArrays {
  std::array<Array, 3> operands{};
  Array result{};
  Array validity{};
  bool masked = false;
  Array flags{};
  Array marks{};
};

// kernels/general.hpp, or with `lean` kernels/lean.hpp. `step` has operands in the program.
Call launch_rule(Workspace& space, const Instruction& instruction, std::uint64_t rows,
                 const RuleArrays& arrays, bool lean = false);

std::string scan_kernel(Type type);
// The size of running<T>.
std::size_t scan_state_bytes(Type type);

struct ScanArrays {
  Array values;
  Array result;
  Array state;  // a whole number of words, with room for two sums
  Array validity{};
  bool masked = false;
};

// kernels/scan.hpp
Call launch_scan(Launcher& space, Type type, std::uint64_t rows, const ScanArrays& arrays);

}  // namespace safe_sycl::device
