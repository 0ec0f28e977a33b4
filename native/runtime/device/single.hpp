// A program of one operation on whole arrays, which has a kernel of its own.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "workspace.hpp"

namespace safe_sycl::device {

using namespace engine;

struct Single {
  enum class Kind : std::uint8_t { lean, general, reduction, scan };

  Kind kind;
  std::string kernel;
  std::int64_t main;                   // the operation, or the first total
  std::int64_t sink;                   // the first
  std::int64_t operand;                // the main instruction's first, as it was loaded
  const Instruction* nulls = nullptr;  // the one load that has any
};

// Nothing if the program is more than that.
std::optional<Single> as_single(const Execution& execution);

// Each needs at least one row. A float total gives nothing if its rounding is in doubt.
Outcome run_elementwise(const Single& single, Workspace& space);
Outcome run_scan(const Single& single, Workspace& space);
std::optional<Outcome> run_reduction(const Single& single, Workspace& space);

// What they share.
void give_nulls(Call& call, const Single& single, Workspace& space);
// Waits for the launch and the outputs. The kernel records operands of the types of `operands`.
Outcome finish(const Call& call, const Single& single, Workspace& space,
               std::initializer_list<std::int64_t> operands);

inline bool is_nvidia(const DeviceInfo& device) { return device.backend == "cuda"; }

}  // namespace safe_sycl::device
