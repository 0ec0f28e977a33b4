// Keys that lie close together share one array, in which all the threads lower each key's place to
// the least row that has it. Blocks are taken in order, so a place is seldom written twice.
#include <algorithm>
#include <array>
#include <atomic>

#include "../system/vectors.hpp"
#include "ways.hpp"

namespace safe_sycl::host {
namespace {

constexpr std::uint32_t no_row = UINT32_MAX;

// A row flips its own bit when it takes a place, and so does the row that later takes the place
// from it. Those two flips leave the bit clear in whichever order they come.
void flip(FirstRows& first_rows, std::size_t row, std::uint64_t bits) {
  __atomic_fetch_xor(&first_rows.word_of(row), bits, __ATOMIC_RELAXED);
}

// Gives what the place held before.
std::uint32_t lower_to(std::uint32_t& place, std::uint32_t row) {
  std::uint32_t held = __atomic_load_n(&place, __ATOMIC_RELAXED);
  while (row < held) {
    if (__atomic_compare_exchange_n(&place, &held, row, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      break;
  }
  return held;
}

void take_places(const std::uint64_t* keys, RowRange tile, std::uint32_t* places,
                 FirstRows& first_rows) {
  tile.in_parts(64, [&](RowRange word) {
    // Picking out the rows first needs no branch, so their cache misses overlap.
    std::uint64_t lower = 0;
    std::uint64_t key_before = UINT64_MAX;
    for (std::size_t row = word.first; row < word.end; ++row) {
      const std::uint64_t key = keys[row - tile.first];
      const bool is_lower = row < __atomic_load_n(places + key, __ATOMIC_RELAXED);
      lower |= std::uint64_t{engine::both(is_lower, key != key_before)} << row % 64;
      key_before = key;
    }
    std::uint64_t taken = 0;
    for_each_bit(lower, word.first, [&](std::size_t row) {
      const std::uint32_t held =
          lower_to(places[keys[row - tile.first]], static_cast<std::uint32_t>(row));
      if (held < row) return;
      taken |= FirstRows::bit_of(row);
      if (held != no_row) flip(first_rows, held, FirstRows::bit_of(held));
    });
    if (taken != 0) flip(first_rows, word.first, taken);
  });
}

// An empty place gets 0, in case JavaScript changes a row's key to it.
void number_places(const FirstRows& first_rows, RowRange range, std::uint32_t* places) {
  for (std::size_t i = range.first; i < range.end; ++i) {
    places[i] = first_rows.number_of(places[i] != no_row ? places[i] : 0);
  }
}

void gather(const std::uint64_t* keys, std::size_t rows, const std::uint32_t* places,
            std::uint32_t* __restrict numbers) {
  for (std::size_t i = 0; i < rows; ++i) numbers[i] = places[keys[i]];
}

template <class Visit>
void for_each_tile(const IndexWork& work, Visit visit) {
  work.blocks.for_each([&](RowRange block) {
    std::array<std::uint64_t, keys_in_a_tile> keys{};
    block.in_parts(keys_in_a_tile, [&](RowRange tile) {
      work.packing.pack(work.keys, tile, keys.data(), keys_in_a_tile);
      visit(keys.data(), tile);
    });
  });
}

}  // namespace

void index_directly(const IndexWork& work) {
  const std::size_t size = std::size_t{1} << work.packing.bits();
  const Pages memory(size * sizeof(std::uint32_t));
  auto* const places = memory.as<std::uint32_t>();
  work.blocks.for_each(size, [&](RowRange x) { std::fill_n(places + x.first, x.size(), no_row); });
  for_each_tile(work, [&](const std::uint64_t* keys, RowRange tile) {
    vectorised<take_places>(keys, tile, places, work.first_rows);
  });
  work.first_rows.finish();
  if (work.numbers.empty()) return;
  work.blocks.for_each(size,
                       [&](RowRange x) { vectorised<number_places>(work.first_rows, x, places); });
  for_each_tile(work, [&](const std::uint64_t* keys, RowRange tile) {
    vectorised<gather>(keys, tile.size(), places, &work.numbers[tile.first]);
  });
}

}  // namespace safe_sycl::host
