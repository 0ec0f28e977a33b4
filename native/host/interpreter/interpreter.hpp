// Runs a program over rows, a tile at a time, on one thread.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../carry.hpp"
#include "../execution.hpp"
#include "../system/pages.hpp"
#include "tile.hpp"

namespace safe_sycl::host {

// What the threads of one job share.
struct Work {
  const Execution& execution;
  std::vector<Column> inputs;  // those of each segment in turn
  std::vector<std::byte*> outputs;
  std::vector<std::uint64_t> segment_ends;
  Carry& carry;
  std::size_t tile_rows;
  bool prefetches;
  // No row can be dropped and no output is also an input, so a value may be made in its output.
  bool writes_directly;
  const std::atomic<bool>& cancelled;

  [[nodiscard]] std::span<const Column> inputs_of(std::size_t segment) const {
    const std::size_t each = execution.program.inputs().size();
    return std::span(inputs).subspan(segment * each, each);
  }
};

class Interpreter {
 public:
  Interpreter(const Work& work, std::size_t thread);

  // Writes the kept rows from `begin` on in the outputs, and returns how many there are. Unless
  // failures are skipped, it stops at the first.
  std::uint64_t run(std::uint64_t begin, std::uint64_t end);

  List<RowFailure>& failures() { return failures_; }

 private:
  void lay_out_buffers();
  void connect(Node& node, std::size_t& running);
  void enter_segment(std::size_t segment, std::uint64_t rows);
  // Returns how many of the tile's rows it dealt with.
  std::size_t run_tile(std::size_t rows);
  void compute(std::size_t rows);
  bool commit();
  void report(const Raised& raised);

  const Work& work_;
  const bool skips_failures_;
  Totals::Part* part_ = nullptr;
  Pages memory_;
  Tile tile_;
  std::vector<Node*> per_tile_;  // every node but the constants
  std::vector<Node*> stores_;
  // A float total that is looked at row by row only once adding it up has found a bad value.
  Node* unchecked_total_ = nullptr;
  List<RowFailure> failures_;
};

}  // namespace safe_sycl::host
