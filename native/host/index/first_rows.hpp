// The rows in which a key appears for the first time. Every way of indexing finds these, and all
// else follows from them: a key's number is how many of them come before its own.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "../system/bitmaps.hpp"
#include "../system/pages.hpp"
#include "blocks.hpp"

namespace safe_sycl::host {

class FirstRows {
 public:
  explicit FirstRows(std::size_t rows) : bits_(rows / 64 + 1), before_(bits_.size()) {}

  // The word that holds the row's bit. No two blocks share one.
  std::uint64_t& word_of(std::size_t row) { return bits_[row / 64]; }
  static std::uint64_t bit_of(std::size_t row) { return std::uint64_t{1} << row % 64; }
  [[nodiscard]] const std::byte* bitmap() const {
    return reinterpret_cast<const std::byte*>(bits_.data());
  }

  void clear() { std::ranges::fill(bits_, 0); }

  // Call this after changing the bits, and before count() or number_of().
  void finish() {
    count_ = 0;
    for (std::size_t i = 0; i < bits_.size(); ++i) {
      before_[i] = count_;
      count_ += static_cast<std::uint32_t>(std::popcount(bits_[i]));
    }
  }

  [[nodiscard]] std::uint32_t count() const { return count_; }

  [[nodiscard]] std::uint32_t number_of(std::size_t row) const {
    const std::uint64_t earlier = bits_[row / 64] & (bit_of(row) - 1);
    return before_[row / 64] + static_cast<std::uint32_t>(std::popcount(earlier));
  }

  // Calls visit(row) for each first row of a block.
  template <class Visit>
  void for_each(RowRange block, Visit visit) const {
    for (std::size_t row = block.first; row < block.end; row += 64) {
      for_each_bit(bits_[row / 64], row, visit);
    }
  }

 private:
  List<std::uint64_t> bits_;
  List<std::uint32_t> before_;  // for each word, how many bits are set in the words before it
  std::uint32_t count_ = 0;
};

}  // namespace safe_sycl::host
