// The loops that turn a tile's packed keys into the numbers of their groups.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "../system/bitmaps.hpp"
#include "../system/vectors.hpp"
#include "group_id.hpp"

namespace safe_sycl::host {

inline void replace_dropped(const std::uint8_t* __restrict kept, std::uint64_t stand_in,
                            std::size_t rows, std::uint64_t* __restrict words) {
  for (std::size_t i = 0; i < rows; ++i) {
    const std::uint64_t word = words[i];
    words[i] = kept[i] != 0 ? word : stand_in;
  }
}

inline void clear_dropped(const std::uint8_t* __restrict kept, std::size_t rows,
                          GroupId* __restrict ids) {
  for (std::size_t i = 0; i < rows; ++i) ids[i] &= 0U - kept[i];
}

// Gives each kept row its key's place in the range, counted from 1, and the others 0. False if the
// key of a kept row is outside it.
template <class Word, bool Filtered>
bool number_keys(const Word* words, const std::uint8_t* kept, Word least, Word span,
                 std::size_t rows, GroupId* __restrict ids) {
  Word outside = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const Word counts = Filtered ? Word{0} - kept[i] : ~Word{0};
    const Word distance = words[i] - least;
    outside |= (distance | (span - distance)) & counts;
    ids[i] = static_cast<GroupId>((distance + 1) & counts);
  }
  return outside >> (8 * sizeof(Word) - 1) == 0;
}

// A bit for each of the ids, which are below 32.
inline std::uint32_t bits_for(const GroupId* ids, std::size_t rows) {
  std::uint32_t bits = 0;
  for (std::size_t i = 0; i < rows; ++i) bits |= 1U << ids[i];
  return bits;
}

inline void mark_met(const GroupId* ids, std::size_t rows, std::span<std::uint8_t> met) {
  // Place 0 is that of the rows that are not kept.
  met[0] = 1;
  if (met.size() <= 32) {
    for_each_bit(vectorised<bits_for>(ids, rows), 0, [&](std::size_t id) { met[id] = 1; });
  } else {
    // Most tiles have no new key, and reading is quicker than writing.
    std::uint8_t all = 1;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < rows; ++i) all &= met[ids[i]];
    for (std::size_t i = 0; all == 0 && i < rows; ++i) met[ids[i]] = 1;
  }
  met[0] = 0;
}

}  // namespace safe_sycl::host
