// Asks for the memory of the next tile, a few cache lines after each instruction. A tile's own
// loads come in bursts, between which the processor's prefetcher would leave the memory idle.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace safe_sycl::host {

class ReadAhead {
 public:
  void clear() {
    lines_.clear();
    next_ = 0;
  }

  // `first` is the element in row 0 of the segment.
  void add_column(const std::byte* first, std::size_t element_bytes, std::size_t tile_rows) {
    const std::size_t bytes = tile_rows * element_bytes;
    const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(first) + bytes;
    for (std::size_t at = 0; at < bytes; at += line_bytes)
      lines_.push_back({start + at, element_bytes});
  }

  // Call this once all the columns are added. `turns` is how often advance() is called in a tile,
  // and each call then fetches an equal share of the lines.
  void share_out(std::size_t turns) { each_ = lines_.size() / turns + 1; }

  void start_tile(std::uint64_t row) {
    row_ = row;
    next_ = 0;
  }
  void advance(std::size_t turns = 1) {
    fetch_until(std::min(next_ + turns * each_, lines_.size()));
  }
  void end_tile() { fetch_until(lines_.size()); }

 private:
  static constexpr std::size_t line_bytes = 64;

  // The address is an integer rather than a pointer, because it may lie past the end of the array.
  // A prefetch allows that.
  struct Line {
    std::uintptr_t address;
    std::size_t element_bytes;
  };

  void fetch_until(std::size_t end) {
    const Line* const lines = lines_.data();
    for (std::size_t i = next_; i < end; ++i) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      __builtin_prefetch(
          reinterpret_cast<const void*>(lines[i].address + row_ * lines[i].element_bytes));
    }
    next_ = end;
  }

  std::vector<Line> lines_;
  std::size_t each_ = 0;
  std::size_t next_ = 0;
  std::uint64_t row_ = 0;
};

}  // namespace safe_sycl::host
