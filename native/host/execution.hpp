// One run of a program over columns, on any device, and what comes of it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "../backends/region.hpp"
#include "../engine/program.hpp"
#include "system/pages.hpp"

namespace safe_sycl {

namespace host {
class Carry;
}

// Whether an input shares memory with an output. `in_place` means that each row's result is written
// over that same row's operand, and `partly` is any other overlap.
enum class Sharing : std::uint8_t { apart, in_place, partly };

// The records of its inputs and outputs refer to the regions of its job, by index.
struct Execution {
  engine::Program program;
  engine::ExecutionRecord record;
  std::vector<engine::OutputRecord> outputs;
  std::vector<engine::SegmentRecord> segments{};
  std::vector<engine::InputRecord> inputs{};  // those of each segment in turn
  std::uint64_t rows = 0;
  std::shared_ptr<host::Carry> carry{};
  // The built-in kernels that it needs on a device other than the host, by name.
  std::map<std::string, std::shared_ptr<const Kernel>> kernels{};

  // Counts the rows, and throws unless every input and output lies within its region.
  void check(std::span<const Region> regions);
  // Whether its outputs have no regions. The host then makes them, with room for little more than
  // the rows that it keeps.
  [[nodiscard]] bool makes_outputs() const {
    return !outputs.empty() && outputs.front().region == engine::none;
  }
  // `input` is an index into `inputs`.
  [[nodiscard]] Sharing sharing(std::size_t input, std::span<const Region> regions) const;

  [[nodiscard]] std::span<const engine::InputRecord> inputs_of(std::size_t segment) const {
    const std::size_t each = program.inputs().size();
    return std::span(inputs).subspan(segment * each, each);
  }
};

struct RowFailure {
  static constexpr std::size_t operand_bytes = 16;

  struct Listed {
    std::array<std::byte, operand_bytes> bits{};
    bool is_present = false;
  };

  std::uint64_t row = 0;
  // The row in which the instruction failed. It is before `row` if a running value carried the
  // failure on.
  std::uint64_t origin = 0;
  // A literal or the outcome's `kernel_message`, so that a failure needs no allocation of its own.
  const char* message = "";
  std::uint16_t instruction = 0;
  std::uint16_t sink = 0;
  safe_numbers::error_kind kind{};
  std::array<std::byte, 3 * operand_bytes> operands{};
  std::vector<Listed> listed{};  // the values of an ensure's `c`
};

struct TotalColumn {
  host::Pages values;
  std::vector<std::uint8_t> states;  // a TotalState for each group
};

// lib/ describes these fields, in its own Outcome.
struct Outcome {
  std::uint64_t rows = 0;
  std::uint64_t skipped = 0;
  host::List<RowFailure> failures;
  std::vector<TotalColumn> totals;
  std::vector<host::Pages> outputs;                   // if the execution makes them
  std::shared_ptr<const std::string> kernel_message;  // of a failure that a kernel recorded
};

}  // namespace safe_sycl
