// The host's copy of a table that lies on a device. It lasts for a whole execution, and a few
// rows that look up a large table need only the pages that they read.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "../backends/backend.hpp"
#include "../backends/region.hpp"
#include "pieces.hpp"

namespace safe_sycl::device {

class TableMirror {
 public:
  static constexpr std::uint64_t page_bytes = 4096;

  explicit TableMirror(const Extent& table);

  [[nodiscard]] bool is_of(const Extent& table) const {
    return table.data == source_ && table.bytes == region_.bytes;
  }
  [[nodiscard]] const Region& region() const { return region_; }

  void fetch_all(Stream& stream);
  // Indexes beyond the table are passed over.
  void fetch(Stream& stream, std::span<const std::uint64_t> indexes, std::uint64_t element_bytes);

 private:
  const std::byte* source_;
  Region region_;
  std::vector<bool> has_page_;
  bool has_all_ = false;
};

}  // namespace safe_sycl::device
