#include "execution.hpp"

#include <algorithm>
#include <utility>

namespace safe_sycl {
namespace {

using engine::none;

constexpr std::uint64_t most_rows = std::uint64_t{1} << 40;

void require(bool holds, const char* problem) {
  if (!holds) throw Fault(Fault::Code::argument, problem);
}

const Region& region_at(std::span<const Region> regions, std::int64_t index) {
  require(index >= 0 && std::cmp_less(index, regions.size()), "no such region");
  return regions[static_cast<std::size_t>(index)];
}

bool has_room(const Region& region, std::int64_t elements, const engine::Use& use) {
  return static_cast<std::uint64_t>(elements) <= 8 * region.bytes / use.bits;
}

void check_segment(const Execution& execution, std::size_t segment,
                   std::span<const Region> regions) {
  const std::span<const engine::InputRecord> inputs = execution.inputs_of(segment);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const engine::Use& use = execution.program.inputs()[i];
    const auto [region, start, length] = inputs[i];
    if (region == none && (use.bits == 0 || use.covers != none)) continue;
    const Region& memory = region_at(regions, region);
    if (use.bits == 0) continue;
    std::int64_t needed = execution.segments[segment].rows;
    if (use.table) {
      needed = use.covers != none ? inputs[static_cast<std::size_t>(use.covers)].length : 0;
    }
    require(start >= 0 && length >= std::max<std::int64_t>(needed, 0) &&
                has_room(memory, start + length, use),
            "an input is shorter than its rows");
  }
}

}  // namespace

void Execution::check(std::span<const Region> regions) {
  require(!segments.empty() && record.first_row >= 0, "a program needs rows to run on");
  rows = 0;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    rows += static_cast<std::uint64_t>(segments[i].rows);
    require(segments[i].rows >= 0 && rows <= most_rows, "a program cannot have that many rows");
    check_segment(*this, i, regions);
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const engine::Use& use = program.outputs()[i];
    if (makes_outputs() && outputs[i].region == none && use.bits != 0) continue;
    require(!makes_outputs(), "the host makes either all of the outputs or none");
    const Region& memory = region_at(regions, outputs[i].region);
    require(use.bits != 0 && memory.written, "an output must be written");
    require(has_room(memory, static_cast<std::int64_t>(rows), use),
            "an output is shorter than its rows");
  }
}

Sharing Execution::sharing(std::size_t input, std::span<const Region> regions) const {
  const auto [region, start, length] = inputs[input];
  const engine::Use& use = program.inputs()[input % program.inputs().size()];
  if (region == none || use.bits == 0 || makes_outputs()) return Sharing::apart;
  const Region& from = regions[static_cast<std::size_t>(region)];
  Sharing found = Sharing::apart;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Region& to = regions[static_cast<std::size_t>(outputs[i].region)];
    if (to.fresh || !overlap(from, to)) continue;
    const bool row_for_row =
        segments.size() == 1 && !use.table && use.bits >= 8 &&
        use.bits == program.outputs()[i].bits &&
        from.address() + static_cast<std::uint64_t>(start) * (use.bits / 8) == to.address();
    if (!row_for_row) return Sharing::partly;
    found = Sharing::in_place;
  }
  return found;
}

}  // namespace safe_sycl
