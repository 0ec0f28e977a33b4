// A program of one operation on whole arrays, which has a kernel of its own.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "workspace.hpp"

namespace safe_sycl::device {

struct Single {
  enum class Kind : std::uint8_t { lean, general, reduction, scan };

  Kind kind;
  std::string kernel;
  std::int64_t main;                   // the operation, or the first total
  std::int64_t sink;                   // the first
  std::int64_t operand;                // the main instruction's first, as it was loaded
  const Instruction* nulls = nullptr;  // the one load that has any

  [[nodiscard]] std::int64_t validity() const { return nulls != nullptr ? nulls->validity : none; }
  [[nodiscard]] bool masked() const { return nulls != nullptr && nulls->op == Op::load_masked; }
};

// Nothing if the program is more than that, or its arrays are too large to upload whole.
std::optional<Single> as_single(const Execution& execution, std::span<const Region> regions,
                                const DeviceInfo& device);

// It needs at least one row. A float total gives nothing if its rounding is in doubt.
std::optional<Outcome> run_single(const Single& single, const Context& context);

// reduction.cpp
std::optional<Outcome> run_reduction(const Single& single, const Piece& piece, Workspace& space);

// Waits for the launch and the outputs. The kernel records operands of the types of `operands`.
Outcome finish(const Call& call, const Single& single, Workspace& space,
               std::initializer_list<std::int64_t> operands);

}  // namespace safe_sycl::device
