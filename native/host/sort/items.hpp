// What the sort moves is items. An item has some bits of a row's keys above the row's position, so
// no two are equal, and putting them in order is a stable sort of the rows by those bits.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace safe_sycl::host::sorting {

using Item = std::uint64_t;
using Items = std::span<Item>;

// The top bit is clear, because AVX2 compares only signed numbers.
inline constexpr int bits_in_item = 63;

// From the least to the greatest of some words. By default it is empty.
struct Extent {
  std::uint64_t least = UINT64_MAX;
  std::uint64_t greatest = 0;

  static Extent of(std::span<const std::uint64_t> words);

  void include(Extent other) {
    least = std::min(least, other.least);
    greatest = std::max(greatest, other.greatest);
  }
  [[nodiscard]] int bits() const { return static_cast<int>(std::bit_width(greatest - least)); }
};

// Cuts an extent into at most 2^bits equal parts.
class Digits {
 public:
  Digits(Extent extent, int bits)
      : least_(extent.least),
        shift_(std::max(extent.bits() - bits, 0)),
        count_(of(extent.greatest) + 1) {}

  [[nodiscard]] std::size_t of(std::uint64_t word) const { return (word - least_) >> shift_; }
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  std::uint64_t least_;
  int shift_;
  std::size_t count_;
};

// Sorts on this thread. `spare` has room for as many items.
void sort_items(Items items, Item* spare);

}  // namespace safe_sycl::host::sorting
