#include "packing.hpp"

#include <array>
#include <mutex>

#include "../system/vectors.hpp"

namespace safe_sycl::host::sorting {
namespace {

// An item holds at least 31 bits of keys, so no key needs more rounds than this. The limit ends
// the sort of a key that JavaScript keeps changing.
constexpr int most_rounds = 5;

using Extents = std::array<Extent, most_key_words>;

// The bits of one word that go into an item.
struct Cut {
  std::size_t key;
  std::size_t word;
  std::uint64_t least;
  int dropped;  // its lowest bits, for which there is no room
  int bits;
  int shift;  // where they go
};

Extents measure(const KeyWords& key, Rows rows, const Team& team) {
  Extents all;
  std::mutex mutex;
  team.for_each_piece(rows.count, [&](std::size_t begin, std::size_t end) {
    Extents own;
    Words words;
    for (; begin < end; begin += rows_in_load) {
      const Rows part = rows.part(begin, rows_in_load);
      key.load(part, words);
      for (std::size_t w = 0; w < key.count(); ++w)
        own[w].include(Extent::of({words[w].data(), part.count}));
    }
    const std::lock_guard lock(mutex);
    for (std::size_t w = 0; w < key.count(); ++w) all[w].include(own[w]);
  });
  return all;
}

void write_positions(Rows rows, Item mask, Item* __restrict items) {
  for (std::size_t i = 0; i < rows.count; ++i) items[i] = rows[i] & mask;
}

// The mask matters only if the key has changed since it was measured.
void add_bits(const std::uint64_t* words, Cut cut, std::size_t rows, Item* __restrict items) {
  const Item mask = (Item{1} << cut.bits) - 1;
  for (std::size_t i = 0; i < rows; ++i)
    items[i] |= ((words[i] - cut.least) >> cut.dropped & mask) << cut.shift;
}

}  // namespace

Depth pack(Keys keys, Depth depth, Rows rows, int row_bits, Item* items, const Team& team) {
  std::array<Cut, bits_in_item> cuts;
  std::size_t cut_count = 0;
  for (int room = bits_in_item - row_bits; room != 0 && depth.key < keys.size();) {
    const Extents extents = measure(keys[depth.key], rows, team);
    bool is_whole = true;
    for (std::size_t w = 0; w < keys[depth.key].count(); ++w) {
      const int bits = std::min(extents[w].bits(), room);
      const int dropped = extents[w].bits() - bits;
      room -= bits;
      is_whole &= dropped == 0;
      if (bits != 0)
        cuts[cut_count++] = {depth.key, w, extents[w].least, dropped, bits, row_bits + room};
    }
    if (is_whole || depth.rounds++ == most_rounds) depth = {depth.key + 1};
  }
  team.for_each_piece(rows.count, [&](std::size_t begin, std::size_t end) {
    Words words;
    for (; begin < end; begin += rows_in_load) {
      const Rows part = rows.part(begin, rows_in_load);
      vectorised<write_positions>(part, (Item{1} << row_bits) - 1, items + begin);
      for (std::size_t i = 0; i < cut_count; ++i) {
        if (i == 0 || cuts[i].key != cuts[i - 1].key) keys[cuts[i].key].load(part, words);
        vectorised<add_bits>(words[cuts[i].word].data(), cuts[i], part.count, items + begin);
      }
    }
  });
  return depth;
}

}  // namespace safe_sycl::host::sorting
