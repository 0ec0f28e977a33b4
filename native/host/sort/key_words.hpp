// Reads a key of any type as up to three unsigned words, which order the rows when they are
// compared in turn. Nothing else in the sort knows of types, directions or nulls.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../key_commands.hpp"

namespace safe_sycl::host::sorting {

// Some rows of the input: those that are `listed`, or else a run of them from `first` on.
struct Rows {
  std::size_t count = 0;
  std::size_t first = 0;
  const std::uint32_t* listed = nullptr;

  // It has `most` rows, or as many as are left.
  [[nodiscard]] Rows part(std::size_t from, std::size_t most) const {
    return {std::min(most, count - from), first + from,
            listed != nullptr ? listed + from : nullptr};
  }
  [[nodiscard]] std::uint32_t operator[](std::size_t i) const {
    return listed != nullptr ? listed[i] : static_cast<std::uint32_t>(first + i);
  }
};

// Keys are read for this many rows at a time, so that their words stay in the first-level cache.
inline constexpr std::size_t rows_in_load = 512;
inline constexpr std::size_t most_key_words = 3;

using Words = std::array<std::array<std::uint64_t, rows_in_load>, most_key_words>;
using Signs = std::array<std::int8_t, rows_in_load>;

class KeyWords {
 public:
  // The column has `rows` rows, which is at least one.
  KeyWords(const KeyColumn& column, std::size_t rows);

  [[nodiscard]] std::size_t count() const { return count_; }

  // Word w of row i goes to words[w][i]. There are at most `rows_in_load` rows.
  void load(Rows rows, Words& words) const;

  // Sign i is 1 if the key of row i + 1 sorts after that of row i, -1 if before, and otherwise 0.
  [[nodiscard]] Signs compare_neighbours(Rows rows) const;

 private:
  KeyColumn column_;
  std::size_t rows_;
  std::size_t count_ = 1;
  // A null takes the value of this row, so that all nulls tie and the range of values is no wider.
  std::size_t stand_in_ = 0;
};

using Keys = std::span<const KeyWords>;

}  // namespace safe_sycl::host::sorting
