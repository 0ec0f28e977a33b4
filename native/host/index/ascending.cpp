// Keys that ascend, as ids and times often do, need no table: a row is the first of its key just
// when it differs from the row before it.
#include <array>
#include <atomic>

#include "../system/vectors.hpp"
#include "ways.hpp"

namespace safe_sycl::host {
namespace {

// `keys` starts with that of the row before the tile. Returns false if any key descends.
bool mark_changes(const std::uint64_t* keys, RowRange tile, FirstRows& first_rows) {
  std::uint64_t descents = 0;
  tile.in_parts(64, [&](RowRange word) {
    const std::uint64_t* const own = keys + (word.first - tile.first);
    std::uint64_t changes = word.first == 0 ? 1 : 0;
    for (std::size_t i = 0; i < word.size(); ++i) {
      changes |= std::uint64_t{own[i + 1] != own[i]} << i;
      descents |= std::uint64_t{own[i + 1] < own[i]};
    }
    first_rows.word_of(word.first) = changes;
  });
  return descents == 0;
}

void count_changes(const FirstRows& first_rows, RowRange block, std::uint32_t* __restrict numbers) {
  std::array<std::uint8_t, keys_in_a_tile> is_first{};
  std::uint32_t number = first_rows.number_of(block.first) - 1;
  block.in_parts(keys_in_a_tile, [&](RowRange tile) {
    read_bits(first_rows.bitmap(), tile.first, tile.size(), is_first.data());
    for (std::size_t i = 0; i < tile.size(); ++i) numbers[tile.first + i] = number += is_first[i];
  });
}

}  // namespace

bool index_if_ascending(const IndexWork& work) {
  std::atomic<bool> ascends{work.packing.words() == 1};
  work.blocks.for_each([&](RowRange block) {
    std::array<std::uint64_t, 1 + keys_in_a_tile> keys{};
    block.in_parts(keys_in_a_tile, [&](RowRange tile) {
      if (!ascends) return;
      const std::size_t before = tile.first != 0 ? 1 : 0;
      work.packing.pack(work.keys, {tile.first - before, tile.end}, &keys[1 - before], 0);
      if (!vectorised<mark_changes>(keys.data(), tile, work.first_rows)) ascends = false;
    });
  });
  if (!ascends) {
    work.first_rows.clear();
    return false;
  }
  work.first_rows.finish();
  if (work.numbers.empty()) return true;
  work.blocks.for_each(
      [&](RowRange block) { count_changes(work.first_rows, block, work.numbers.data()); });
  return true;
}

}  // namespace safe_sycl::host
