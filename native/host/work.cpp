#include "work.hpp"

#include <algorithm>

namespace safe_sycl::host {

Work::Work(const Execution& of, std::span<const Region> regions, Carry& state,
           const std::atomic<bool>& cancel_flag)
    : execution(of),
      carry(state),
      cancelled(cancel_flag),
      schedule(schedule_of(of)),
      skips_failures(of.record.skip_failures != 0),
      writes_directly(!skips_failures && !of.program.has(Op::filter)) {
  locate_inputs(regions);
  if (!execution.makes_outputs()) locate_outputs(regions);
  std::uint64_t end = 0;
  for (const SegmentRecord& segment : execution.segments) {
    segment_ends.push_back(end += static_cast<std::uint64_t>(segment.rows));
  }
}

void Work::locate_inputs(std::span<const Region> regions) {
  inputs_.reserve(execution.inputs.size());
  for (const auto& [index, start, length] : execution.inputs) {
    const std::byte* data = nullptr;
    // A device's array reaches the host only in a job of no rows, so it is never read here.
    if (index != none && !regions[static_cast<std::size_t>(index)].block) {
      const Region& region = regions[static_cast<std::size_t>(index)];
      const Sharing sharing = execution.sharing(inputs_.size(), regions);
      data = region.address();
      if (sharing == Sharing::in_place) writes_directly = false;
      if (sharing == Sharing::partly) {
        std::byte* const copy = copies_.emplace_back(region.bytes).data();
        std::copy_n(data, region.bytes, copy);
        data = copy;
      }
    }
    inputs_.push_back({data, static_cast<std::uint64_t>(start),
                       data != nullptr ? static_cast<std::uint64_t>(length) : 0});
  }
}

void Work::locate_outputs(std::span<const Region> regions) {
  for (const OutputRecord& output : execution.outputs) {
    const std::uint64_t bytes = execution.program.outputs()[outputs.size()].bits / 8;
    const std::uint64_t alignment = std::clamp<std::uint64_t>(bytes, 1, 8);
    outputs.push_back(regions[static_cast<std::size_t>(output.region)].address());
    if (reinterpret_cast<std::uintptr_t>(outputs.back()) % alignment != 0) writes_directly = false;
  }
}

void Work::make_outputs(std::uint64_t room) {
  for (const Use& use : execution.program.outputs()) {
    const std::uint64_t bytes = use.bits == 1 ? divide_up(execution.rows, 8) : room * use.bits / 8;
    outputs.push_back(made.emplace_back(bytes).data());
  }
}

}  // namespace safe_sycl::host
