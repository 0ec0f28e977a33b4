// Sorts items that are all near their places already, by comparing each with its neighbours. That
// is a vector loop, where an insertion sort would mispredict a branch for most items.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "key_words.hpp"

namespace safe_sycl::host::sorting {

// The most by which two items that are out of order may be apart.
inline constexpr std::size_t longest_reach = 32;

// Writes the items to `to` in order. Their top bits are clear, and no two that are out of order are
// more than `reach` apart.
void settle(const std::uint64_t* from, std::size_t count, std::size_t reach, std::uint64_t* to);

// Some short runs of rows that lie end to end, such as those that tie in the keys so far.
struct ShortRuns {
  // For each row, the position at which its run starts.
  std::array<std::uint64_t, rows_in_load> starts;
  std::size_t reach = 0;  // one less than the length of the longest

  // Gives each row's position once every run has been sorted by the keys.
  [[nodiscard]] std::array<std::uint64_t, rows_in_load> places_by(Keys keys, Rows rows) const;
};

}  // namespace safe_sycl::host::sorting
