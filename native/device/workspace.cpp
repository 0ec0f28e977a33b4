#include "workspace.hpp"

#include <algorithm>
#include <utility>

#include "../engine/geometry.hpp"

namespace safe_sycl::device {

Array Workspace::copy_of_table(std::size_t input, const Extent& table, bool on_device) {
  Context::TableCopy& copy = context_.tables[input];
  if (copy.source != table.data || copy.array.bytes != table.bytes) {
    copy.array = lasting(copy.memory, table.bytes);
    copy.source = table.data;
    copy_in(copy.array, table.data, on_device);
  }
  return copy.array;
}

Piece Workspace::bring(Piece piece, std::uint64_t rows_at_once) {
  for (std::size_t i = 0; i < piece.inputs.size(); ++i) {
    Column& column = piece.inputs[i];
    const Use& use = program().inputs()[i];
    if (column.data == nullptr) continue;
    const Extent extent = extent_of(column, use);
    std::uint64_t alignment = alignment_for(use.bits / 8);
    if (on_nvidia() && !use.table && use.bits != 1)
      alignment = std::max<std::uint64_t>(chunk_length_for(true, 1), rows_at_once * use.bits / 8);
    const Array array = use.table && !reaches(extent.data, column.on_device, alignment)
                            ? copy_of_table(i, extent, column.on_device)
                            : readable(extent.data, extent.bytes, column.on_device, alignment);
    column = {array.address, extent.skipped, column.length,
              column.on_device || array.address != extent.data};
  }
  return piece;
}

Array Workspace::input(const Piece& piece, std::int64_t index) const {
  const auto place = static_cast<std::size_t>(index);
  if (index == none || piece.inputs[place].data == nullptr) return {};
  const Extent extent = extent_of(piece.inputs[place], program().inputs()[place]);
  return {extent.data, extent.bytes};
}

Array Workspace::output(std::int64_t index, std::uint64_t first, std::uint64_t rows,
                        std::uint64_t unit) {
  if (index == none) return {};
  const auto place = static_cast<std::size_t>(index);
  const Region& region =
      context_.regions[static_cast<std::size_t>(execution().outputs[place].region)];
  const Use& use = program().outputs()[place];
  const auto [data, bytes, skipped] = extent_of({region.address(), first, rows}, use);
  const bool on_device = region.block != nullptr;
  const bool padded = on_device && !region.block->is_view;
  const std::uint64_t alignment = std::max(unit, alignment_for(use.bits / 8));
  if (reaches(data, on_device, alignment) && (padded || bytes % unit == 0))
    return {data, round_up(bytes, unit)};
  const Array copy = temporary(round_up(bytes, unit));
  if (skipped != 0) stream().upload(copy.address, data, 1);
  detours_.push_back({data, on_device, {copy.address, bytes}});
  return copy;
}

void Workspace::write_back() {
  for (const auto& [to, on_device, from] : std::exchange(detours_, {}))
    copy_out(to, on_device, from);
}

}  // namespace safe_sycl::device
