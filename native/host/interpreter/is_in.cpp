// Whether each value of a tile is in an ascending table.
#include <algorithm>
#include <array>

#include "tile_loops.hpp"

namespace safe_sycl::host {
namespace {

// Up to this many bytes of a table, comparing with all of it is quicker than searching it.
constexpr std::size_t most_compared_bytes = 160;

template <class T>
void compare_with_each(const T* values, Column table, std::size_t rows,
                       std::uint8_t* __restrict found) {
  constexpr std::size_t together = 6;
  for (std::uint64_t first = 0; first < table.length; first += together) {
    std::array<T, together> some{};
    for (std::size_t k = 0; k < together; ++k) {
      some[k] = table.element<T>(std::min(first + k, table.length - 1));
    }
    for (std::size_t i = 0; i < rows; ++i) {
      bool any = false;
#pragma GCC unroll 6
      for (const T& element : some) any = either(any, values[i] == element);
      found[i] |= any ? 1 : 0;
    }
  }
}

// A binary search for the last element that is not above each value. All the rows take each step
// together, so that none waits for its own last load, and no branch depends on the data.
template <class T>
void search(const T* values, Column table, std::size_t rows, std::uint64_t* __restrict at,
            std::uint8_t* __restrict found) {
  std::fill_n(at, rows, 0);
  for (std::uint64_t left = table.length; left > 1; left -= left / 2) {
    for (std::size_t i = 0; i < rows; ++i) {
      at[i] += left / 2 * (table.element<T>(at[i] + left / 2) <= values[i] ? 1U : 0U);
    }
  }
  for (std::size_t i = 0; i < rows; ++i) found[i] = table.element<T>(at[i]) == values[i] ? 1 : 0;
}

}  // namespace

void is_in_loop(Node& node, Tile& tile) {
  const Column table = tile.input(node.instruction->column);
  auto* const found = node.buffer<std::uint8_t>();
  with_type(node.a->type(), [&]<class T>(T /*type*/) {
    const T* const values = tile.values<T>(*node.a);
    if (table.length * sizeof(T) > most_compared_bytes) {
      return search(values, table, tile.rows, tile.spare<std::uint64_t>(0), found);
    }
    std::fill_n(found, tile.rows, 0);
    vectorised<compare_with_each<T>>(values, table, tile.rows, found);
  });
  node.value = {.data = found, .status = node.a->value.status};
}

}  // namespace safe_sycl::host
