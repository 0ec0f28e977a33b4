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

// How an input's memory lies beside the outputs'. In place, each row is written over itself.
enum class Sharing : std::uint8_t { apart, in_place, partly };

// Its inputs and outputs name regions of a job.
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
  // `input` is a place in `inputs`.
  [[nodiscard]] Sharing sharing(std::size_t input, std::span<const Region> regions) const;

  [[nodiscard]] std::span<const engine::InputRecord> inputs_of(std::size_t segment) const {
    const std::size_t each = program.inputs().size();
    return std::span(inputs).subspan(segment * each, each);
  }
};

struct RowFailure {
  static constexpr std::size_t operand_bytes = 16;

  std::uint64_t row = 0;
  std::size_t instruction = 0;
  std::size_t sink = 0;
  safe_numbers::error_kind kind{};
  std::string message;
  std::array<std::byte, 3 * operand_bytes> operands{};
};

struct TotalColumn {
  host::Pages values;
  std::vector<std::uint8_t> states;  // a TotalState for each group
};

// As Outcome in lib/runtime/execution.ts.
struct Outcome {
  std::uint64_t rows = 0;
  host::List<RowFailure> failures;
  std::vector<TotalColumn> totals;
};

}  // namespace safe_sycl
