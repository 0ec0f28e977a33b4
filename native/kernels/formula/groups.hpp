// The steps that pack a row's keys into words, and find the number of its group.
#pragma once

#include <cstdint>

#include "chunk_of_rows.hpp"

namespace safe_numbers::builtin {

// One part of the key `a`, moved to its place in a word. From its lowest byte on, the shape holds a
// KeyPart, how many bits the part has, its shift, and 1 if `b` is the rest of the word.
SAFE_NUMBERS_INLINE Value key_part(const Given& in) {
  const auto [part, bits, shift, has_rest] = std::bit_cast<std::array<raw::u8, 4>>(in.step.shape);
  Value made{};
  each_row([&](unsigned r) {
    const any_value key = in.a.rows[r];
    std::uint64_t word = static_cast<KeyPart>(part) == KeyPart::high_word ? key.high : key.low;
    word &= ~std::uint64_t{0} >> (64 - bits);
    if (static_cast<KeyPart>(part) == KeyPart::null_bit) {
      word = in.a.nulls >> r & 1;
    } else if (has_row(in.a.nulls, r)) {
      word = 0;
    }
    made.rows[r] = word << shift | (has_rest != 0 ? in.b.rows[r].low : 0);
  });
  return made;
}

// With no keys, every row is in group 0 from the start.
SAFE_NUMBERS_INLINE void place_rows(const Given& in) {
  const GroupTotals& totals = in.launch.totals;
  Chunk& chunk = in.chunk;
  each_row([&](unsigned r) {
    const std::uint32_t group = has_row(chunk.kept, r) ? chunk.group[r] : no_number;
    chunk.place[r] = totals.place_of(std::min(group, totals.local_groups));
  });
  const auto is_far = [&](unsigned r) { return chunk.group[r] >= totals.local_groups; };
  if (in_any_row(is_far)) chunk.far = chunk.kept & rows_where(is_far);
}

// No total has been added to yet, so a chunk that stops here can be taken again from its start.
template <class KeyOf>
SAFE_NUMBERS_INLINE void add_missing_keys(const Given& in, std::uint32_t missing, KeyOf key_of) {
  const KeyIndex& index = in.launch.index;
  Chunk& chunk = in.chunk;
  each_row([&](unsigned r) {
    if (!has_row(missing, r)) return;
    chunk.group[r] = !has_row(chunk.kept, r)
                         ? 0
                         : find_or_add(key_of(r), index.slots, index.keys, index.seed, index.report,
                                       index.half, index.capacity, index.known);
  });
  chunk.stopped = rows_where([&](unsigned r) { return chunk.group[r] == no_number; });
  if (chunk.stopped != 0) chunk.kept = 0;
}

template <std::uint32_t Words>
struct KeyInRegisters {
  static constexpr std::uint32_t words = Words;
  std::uint64_t first;
  std::uint64_t second;

  SAFE_NUMBERS_INLINE std::uint64_t operator[](std::uint32_t w) const {
    return w == 0 ? first : second;
  }
};

// The operands are the words of the key.
template <std::uint32_t Words>
SAFE_NUMBERS_INLINE void find_group(const Given& in) {
  const KeyIndex& index = in.launch.index;
  auto& group = in.chunk.group;
  const auto key_of = [&](unsigned r) {
    return KeyInRegisters<Words>{in.a.rows[r].low, Words > 1 ? in.b.rows[r].low : 0};
  };
  // Nearly every key is in its first slot, and all the rows look there at once.
  std::uint32_t missing = 0;
  if (in_any_row([&](unsigned r) { return !index.is_small(key_of(r)); })) {
    each_row([&](unsigned r) { group[r] = index.number_in(index.home_of(key_of(r))); });
    missing = rows_where([&](unsigned r) { return !index.has_number(key_of(r), group[r]); });
  } else {
    each_row([&](unsigned r) { group[r] = index.number_in(as<raw::u32>(key_of(r)[Words - 1])); });
    if (in_any_row([&](unsigned r) { return group[r] >= index.capacity; }))
      missing = rows_where([&](unsigned r) { return group[r] >= index.capacity; });
  }
  if (missing != 0) [[unlikely]]
    add_missing_keys(in, missing, key_of);
  place_rows(in);
}

// A longer key goes through memory, where each work-item has room for the words of its rows.
SAFE_NUMBERS_INLINE std::uint64_t* key_memory(const Given& in, std::uint32_t word, unsigned r) {
  return at_address<std::uint64_t>(in.step.words[0]) +
         std::uint64_t{word * rows_in_chunk + r} * in.launch.items + in.launch.item;
}

// The shape says which word `a` is.
SAFE_NUMBERS_INLINE void key_word(const Given& in) {
  each_row([&](unsigned r) { *key_memory(in, in.step.shape, r) = in.a.rows[r].low; });
}

// The shape is the number of words.
SAFE_NUMBERS_INLINE void find_wide_group(const Given& in) {
  add_missing_keys(in, all_rows, [&](unsigned r) {
    return KeyInMemory{key_memory(in, 0, r), in.step.shape, rows_in_chunk * in.launch.items, 0};
  });
  place_rows(in);
}

}  // namespace safe_numbers::builtin
