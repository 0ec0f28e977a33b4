// What the threads of one execution share, including where its columns lie in the host's memory.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "carry.hpp"
#include "execution.hpp"
#include "interpreter/tile.hpp"
#include "schedule.hpp"

namespace safe_sycl::host {

class Work {
 public:
  Work(const Execution& of, std::span<const Region> regions, Carry& state,
       const std::atomic<bool>& cancel_flag);

  const Execution& execution;
  Carry& carry;
  const std::atomic<bool>& cancelled;
  const Schedule schedule;
  const bool skips_failures;
  std::vector<std::byte*> outputs;
  std::vector<Pages> made;  // the outputs, if the execution makes them
  std::vector<std::uint64_t> segment_ends;
  // Whether a value may be computed straight into its output. That needs aligned outputs that are
  // not also inputs, and no row that can be dropped.
  bool writes_directly;
  // How many failing rows the threads have described.
  mutable std::atomic<std::int64_t> described{0};

  // Makes outputs with room for so many values. A bitmap has room for all the rows.
  void make_outputs(std::uint64_t room);

  [[nodiscard]] std::span<const Column> inputs_of(std::size_t segment) const {
    const std::size_t each = execution.program.inputs().size();
    return std::span(inputs_).subspan(segment * each, each);
  }

 private:
  void locate_inputs(std::span<const Region> regions);
  void locate_outputs(std::span<const Region> regions);

  std::vector<Column> inputs_;  // those of each segment in turn
  // An input that an output overlaps in part is read from one of these, as it was before the call.
  std::vector<Pages> copies_;
};

}  // namespace safe_sycl::host
