#include "pieces.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "../host/system/bitmaps.hpp"

namespace safe_sycl::device {
namespace {

using engine::none;

// Row numbers and counts within a piece fit 32 bits.
constexpr std::uint64_t most_rows = std::uint64_t{1} << 30;
// A launch costs about as much as copying a segment of this length.
constexpr std::uint64_t short_segment = std::uint64_t{1} << 16;
constexpr std::uint64_t most_joined_rows = std::uint64_t{1} << 20;

Region copy_of(const Region& region, const OpenDevice& device) {
  Region copy = region;
  if (region.block || device.info.shares_host_memory) {
    copy.block = device.memory->allocate(region.bytes);
    device.stream->copy(copy.address(), region.address(), region.bytes);
  } else {
    copy.host = host::shared_pages(region.bytes);
    std::memcpy(copy.address(), region.address(), region.bytes);
  }
  return copy;
}

}  // namespace

Piece Piece::part(const engine::Program& program, std::uint64_t offset, std::uint64_t most) const {
  Piece made{first + offset, std::min(most, rows - offset), inputs};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (program.inputs()[i].table) continue;
    made.inputs[i].start += offset;
    made.inputs[i].length = made.rows;
  }
  return made;
}

Piece segment_piece(const Execution& execution, std::span<const Region> regions,
                    std::size_t segment) {
  Piece piece{0, static_cast<std::uint64_t>(execution.segments[segment].rows)};
  for (const auto& [index, start, length] : execution.inputs_of(segment)) {
    const engine::Use& use = execution.program.inputs()[piece.inputs.size()];
    Column& column = piece.inputs.emplace_back();
    if (index == none || use.bits == 0) continue;
    const Region& region = regions[static_cast<std::size_t>(index)];
    column = {region.address(), static_cast<std::uint64_t>(start),
              use.table ? static_cast<std::uint64_t>(length) : piece.rows, region.block != nullptr};
  }
  return piece;
}

Pieces::Pieces(const Execution& execution, std::span<const Region> regions,
               const OpenDevice& device)
    : execution_(execution), regions_(regions.begin(), regions.end()) {
  std::uint64_t bits = 1;
  for (const engine::Use& use : execution.program.inputs()) bits += use.table ? 0 : use.bits;
  for (const engine::Use& use : execution.program.outputs()) bits += use.bits;
  const std::uint64_t bytes = std::min<std::uint64_t>(device.info.memory_bytes / 8, 256 << 20);
  most_host_rows_ = round_up(8 * bytes / bits + 1, 1024);

  for (std::size_t i = 0; i < execution.inputs.size() && !execution.outputs.empty(); ++i) {
    if (execution.sharing(i, regions) != Sharing::partly) continue;
    const auto index = static_cast<std::size_t>(execution.inputs[i].region);
    if (regions_[index].address() == regions[index].address())
      regions_[index] = copy_of(regions[index], device);
  }
}

// Short segments on the host can be joined if they have the same tables.
std::size_t Pieces::end_of_joinable() const {
  const std::span<const engine::InputRecord> model = execution_.inputs_of(segment_);
  std::uint64_t rows = 0;
  std::size_t end = segment_;
  for (; end < execution_.segments.size() && rows < std::min(most_joined_rows, most_host_rows_);
       ++end) {
    const auto own = static_cast<std::uint64_t>(execution_.segments[end].rows);
    if (own > short_segment) return end;
    rows += own;
    for (std::size_t i = 0; i < model.size(); ++i) {
      const engine::InputRecord& input = execution_.inputs_of(end)[i];
      const bool differs =
          execution_.program.inputs()[i].table
              ? std::memcmp(&input, &model[i], sizeof input) != 0
              : input.region != none && regions_[static_cast<std::size_t>(input.region)].block;
      if (differs) return end;
    }
  }
  return end;
}

Column Pieces::join(std::size_t input, std::span<const Piece> parts, std::uint64_t rows) {
  const engine::Use& use = execution_.program.inputs()[input];
  const auto is_absent = [&](const Piece& part) { return part.inputs[input].data == nullptr; };
  if (use.table || std::ranges::all_of(parts, is_absent)) return parts.front().inputs[input];
  std::byte* const joined = joined_.emplace_back(divide_up(rows * use.bits, 8)).data();
  const std::vector<std::uint8_t> ones(use.covers != none ? short_segment : 0, 1);
  std::uint64_t at = 0;
  for (const Piece& part : parts) {
    const Column& column = part.inputs[input];
    if (part.rows == 0) continue;
    if (use.bits != 1) {
      const void* const from =
          is_absent(part) ? static_cast<const void*>(ones.data()) : extent_of(column, use).data;
      std::memcpy(joined + at * use.bits / 8, from, part.rows * use.bits / 8);
    } else if (is_absent(part)) {
      host::write_bits(joined, at, part.rows, ones.data());
    } else {
      host::copy_bits(joined, at, column.data, column.start, part.rows);
    }
    at += part.rows;
  }
  return {joined, 0, rows, false};
}

std::optional<Piece> Pieces::next() {
  joined_.clear();
  const auto& segments = execution_.segments;
  while (segment_ < segments.size() && std::cmp_equal(offset_, segments[segment_].rows)) {
    ++segment_;
    offset_ = 0;
  }
  if (segment_ == segments.size()) return std::nullopt;

  Piece piece;
  if (const std::size_t end = end_of_joinable(); offset_ == 0 && end > segment_ + 1) {
    std::vector<Piece> parts;
    while (segment_ < end)
      piece.rows += parts.emplace_back(segment_piece(execution_, regions_, segment_++)).rows;
    for (std::size_t i = 0; i < execution_.program.inputs().size(); ++i)
      piece.inputs.push_back(join(i, parts, piece.rows));
  } else {
    const auto is_on_host = [&](const auto& column) {
      return column.region != none && !regions_[static_cast<std::size_t>(column.region)].block;
    };
    bool travels = std::ranges::any_of(execution_.outputs, is_on_host);
    for (std::size_t i = 0; i < execution_.program.inputs().size(); ++i) {
      travels |=
          !execution_.program.inputs()[i].table && is_on_host(execution_.inputs_of(segment_)[i]);
    }
    piece = segment_piece(execution_, regions_, segment_)
                .part(execution_.program, offset_, travels ? most_host_rows_ : most_rows);
    offset_ += piece.rows;
  }
  piece.first = std::exchange(first_, first_ + piece.rows);
  return piece;
}

}  // namespace safe_sycl::device
