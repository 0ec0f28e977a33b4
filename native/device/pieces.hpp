// Cuts a program's rows into pieces that a device can take at once, and joins short segments.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "../backends/devices.hpp"
#include "../host/execution.hpp"

namespace safe_sycl::device {

// An input, as InputRecord describes it. `data` is null for a validity that was left out.
struct Column {
  std::byte* data = nullptr;
  std::uint64_t start = 0;
  std::uint64_t length = 0;
  bool on_device = false;
};

// The bytes that hold a column. `skipped` is how many bits of the first come before it.
struct Extent {
  std::byte* data;
  std::uint64_t bytes;
  std::uint64_t skipped;
};

inline Extent extent_of(const Column& column, const engine::Use& use) {
  const std::uint64_t bit = column.start * use.bits;
  return {column.data + bit / 8, divide_up(bit % 8 + column.length * use.bits, 8), bit % 8};
}

struct Piece {
  std::uint64_t first = 0;  // among all the rows of the execution
  std::uint64_t rows = 0;
  std::vector<Column> inputs{};

  // Up to `most` rows from `offset` on.
  [[nodiscard]] Piece part(const engine::Program& program, std::uint64_t offset,
                           std::uint64_t most) const;
};

// All the rows of one segment.
Piece segment_piece(const Execution& execution, std::span<const Region> regions,
                    std::size_t segment);

class Pieces {
 public:
  Pieces(const Execution& execution, std::span<const Region> regions, const OpenDevice& device);

  // An input that an output overlaps in part is a copy here, and in the pieces.
  [[nodiscard]] std::span<const Region> regions() const { return regions_; }

  // Valid until the next call.
  std::optional<Piece> next();

 private:
  [[nodiscard]] std::size_t end_of_joinable() const;
  Column join(std::size_t input, std::span<const Piece> parts, std::uint64_t rows);

  const Execution& execution_;
  std::vector<Region> regions_;
  std::uint64_t most_host_rows_;
  std::size_t segment_ = 0;
  std::uint64_t offset_ = 0;
  std::uint64_t first_ = 0;
  std::vector<host::Pages> joined_;
};

}  // namespace safe_sycl::device
