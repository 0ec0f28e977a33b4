// The instructions that look for each row's value in a table.
#include <algorithm>
#include <cstring>

#include "../../engine/index_table.hpp"
#include "tile_loops.hpp"

namespace safe_sycl::host {
namespace {

// Makes the rows null that were not found.
void finish(Node& node, Tile& tile) {
  auto* const numbers = node.buffer<std::uint32_t>();
  node.value = {.data = numbers, .status = tile.inherited(node)};
  for (std::size_t i = 0; i < tile.rows; ++i) {
    tile.flags[i] = numbers[i] == not_found ? 1 : 0;
    if (numbers[i] == not_found) numbers[i] = 0;
  }
  if (count_flags(tile.flags, tile.rows) != 0) tile.mark(node, 1, null);
}

}  // namespace

void find_loop(Node& node, Tile& tile) {
  const Column column = tile.input(node.instruction->column);
  const std::uint32_t* const groups =
      node.b != nullptr ? tile.values<std::uint32_t>(*node.b) : nullptr;
  with_type(node.a->type(), [&]<class T>(T /*type*/) {
    if constexpr (raw_integer<T>) {
      const auto table = IndexTable<is_wide<T>>::of(
          reinterpret_cast<const std::uint64_t*>(column.data) + column.start, column.length);
      const T* const values = tile.values<T>(*node.a);
      for (std::size_t i = 0; i < tile.rows; ++i) {
        node.buffer<std::uint32_t>()[i] =
            table.find(index_key(values[i], groups != nullptr ? groups[i] : 0));
      }
    }
  });
  finish(node, tile);
}

void search_loop(Node& node, Tile& tile) {
  const Column table = tile.input(node.instruction->column);
  const auto* const starts = tile.values<std::uint32_t>(*node.b);
  const auto* const ends = tile.values<std::uint32_t>(*node.c);
  with_type(node.a->type(), [&]<class T>(T /*type*/) {
    const T* const values = tile.values<T>(*node.a);
    for (std::size_t i = 0; i < tile.rows; ++i) {
      std::uint32_t found = not_found;
      std::uint64_t end = std::min<std::uint64_t>(ends[i], table.length);
      for (std::uint64_t start = starts[i]; start < end;) {
        const std::uint64_t middle = (start + end) / 2;
        T element;
        std::memcpy(&element, table.data + (table.start + middle) * sizeof(T), sizeof element);
        if (element <= values[i]) found = static_cast<std::uint32_t>(middle);
        if (element <= values[i]) start = middle + 1;
        else end = middle;
      }
      node.buffer<std::uint32_t>()[i] = found;
    }
  });
  finish(node, tile);
}

}  // namespace safe_sycl::host
