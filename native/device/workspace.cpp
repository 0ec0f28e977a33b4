#include "workspace.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "../engine/geometry.hpp"

namespace safe_sycl::device {

Workspace::~Workspace() {
  try {
    stream().wait();
  } catch (const std::exception&) {
    // Work is left unfinished here only on the way out of an earlier fault.
    return;
  }
}

Array Workspace::temporary(std::uint64_t bytes) {
  const auto& block = blocks_.emplace_back(context_.device.memory->allocate(bytes));
  return {static_cast<std::byte*>(block->address), bytes};
}

Array Workspace::filled(std::uint64_t bytes, std::uint8_t byte) {
  const Array array = temporary(bytes);
  stream().fill(array.address, byte, bytes);
  return array;
}

Array Workspace::scratch(std::uint64_t bytes) {
  if (scratch_.bytes < bytes) scratch_ = temporary(bytes);
  return scratch_;
}

Array Workspace::replace(std::shared_ptr<const Block>& memory, std::uint64_t bytes) {
  blocks_.push_back(memory);
  const Array array = filled(bytes);
  memory = blocks_.back();
  return array;
}

Array Workspace::uploaded(const void* data, std::uint64_t bytes) {
  const Array array = temporary(bytes);
  if (bytes == 0) return array;
  stream().upload(array.address, std::memcpy(pages_.emplace_back(bytes).data(), data, bytes),
                  bytes);
  return array;
}

bool Workspace::reaches(const std::byte* address, bool on_device, std::uint64_t alignment) const {
  return (on_device || info().shares_host_memory) &&
         reinterpret_cast<std::uintptr_t>(address) % alignment == 0;
}

Piece Workspace::bring(Piece piece, std::uint64_t rows_at_once) {
  for (std::size_t i = 0; i < piece.inputs.size(); ++i) {
    Column& column = piece.inputs[i];
    const Use& use = program().inputs()[i];
    if (column.data == nullptr) continue;
    const auto [data, bytes, skipped] = extent_of(column, use);
    std::uint64_t alignment = std::clamp<std::uint64_t>(use.bits / 8, 1, on_nvidia() ? 16 : 8);
    if (on_nvidia() && !use.table && use.bits != 1)
      alignment = std::max<std::uint64_t>(chunk_length_for(true, 1), rows_at_once * use.bits / 8);
    column.data = data;
    column.start = skipped;
    if (reaches(data, column.on_device, alignment)) continue;
    column.data = temporary(bytes).address;
    if (std::exchange(column.on_device, true)) {
      stream().copy(column.data, data, bytes);
    } else {
      stream().upload(column.data, data, bytes);
    }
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
  const std::uint64_t alignment =
      std::max(unit, std::min<std::uint64_t>(use.bits / 8, on_nvidia() ? 16 : 8));
  if (reaches(data, on_device, alignment) && (padded || bytes % unit == 0))
    return {data, round_up(bytes, unit)};
  const Array copy = temporary(round_up(bytes, unit));
  if (skipped != 0) stream().upload(copy.address, data, 1);
  detours_.push_back({data, on_device, {copy.address, bytes}});
  return copy;
}

void Workspace::write_back() {
  for (const auto& [to, on_device, from] : std::exchange(detours_, {})) {
    if (on_device) {
      stream().copy(to, from.address, from.bytes);
    } else {
      stream().download(to, from.address, from.bytes);
    }
  }
}

}  // namespace safe_sycl::device
