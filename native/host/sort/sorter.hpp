// Sorts stretches of an order. All the threads divide a long stretch together, by its first bits,
// until the parts are short enough for one thread to finish in its own cache.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "../system/pages.hpp"
#include "packing.hpp"

namespace safe_sycl::host::sorting {

// The positions from `begin` to `end` of the order, whose rows have yet to be sorted.
struct Stretch {
  std::size_t begin;
  std::size_t end;
  // Whether the order lists those rows, ascending. Otherwise they are the rows `begin` to `end`.
  bool is_listed = false;
  Depth depth{};

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

// `rows` is the length of the keys' columns.
void sort_stretches(Keys keys, std::size_t rows, const List<Stretch>& stretches,
                    std::span<std::uint32_t> order, const Team& team);

}  // namespace safe_sycl::host::sorting
