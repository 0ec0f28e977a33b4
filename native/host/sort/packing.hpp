// Makes the items of some rows. Each word of a key takes only the bits that its extent in those
// rows needs, so several keys usually fit one item. If they do not, the item has their first bits,
// and each run of rows that tie in those is packed again, from its own narrower extents.
#pragma once

#include <cstddef>
#include <cstdint>

#include "items.hpp"
#include "key_words.hpp"
#include "team.hpp"

namespace safe_sycl::host::sorting {

// How far some rows are known to tie.
struct Depth {
  std::size_t key = 0;  // the first in which they may differ
  int rounds = 0;       // how many times that key has been too wide to pack whole
};

// Writes an item for each row, with its position in the lowest `row_bits`. It returns the depth of
// rows whose other bits tie, which is past the last key if they tie in all.
Depth pack(Keys keys, Depth depth, Rows rows, int row_bits, Item* items, const Team& team);

}  // namespace safe_sycl::host::sorting
