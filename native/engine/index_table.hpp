// The table that an index command writes and the opcode `find` probes, on the host and on devices
// alike. It is an array of 64-bit words: an IndexHeader, and then a body in one of two forms.
//
// - Keys that lie close together are found directly. The body has a u32 for each place in their
//   range, which is 0 or one more than the number of the key there.
// - Other keys are hashed into slots, and a key whose slot is taken goes to the next. A slot is the
//   key's one or two words and then its tag. The tag of a free slot is 0.
//
// To build one, write header_for(), zero the body's used_words(), and enter each key once, in any
// order or all at the same time. A hashed key claims its slot by swapping its tag for a 0.
#pragma once

#include <algorithm>
#include <cstdint>

#include "format.hpp"
#include "mix.hpp"
#include "types.hpp"

namespace safe_sycl::engine {

// The operands of `find`. An `a` of up to 64 bits is extended to 64 by its sign, and `high` is then
// 0. With no `b`, `group` is 0.
struct IndexKey {
  std::uint64_t low;
  std::uint64_t high;
  std::uint32_t group;
};

template <raw_integer T>
constexpr IndexKey index_key(T a, std::uint32_t b = 0) {
  if constexpr (is_wide<T>) {
    return {a.low, a.upper(), b};
  } else {
    return {static_cast<std::uint64_t>(a), 0, b};
  }
}

// What a probe gives for a key that is absent.
inline constexpr std::uint32_t not_found = ~std::uint32_t{0};

struct IndexHeader {
  // How many values of `a` a direct body covers in each group. It is 0 if the body is hashed.
  std::uint64_t span;
  // How many places or slots the body has.
  std::uint64_t size;
  // The least `a` of a direct body.
  std::uint64_t least_low;
  std::uint64_t least_high;
  std::uint64_t seed;
};
static_assert(sizeof(IndexHeader) <= index_header_words * sizeof(std::uint64_t));

// `wide` says that `a` has 128 bits.
constexpr std::uint64_t slot_words(bool wide) { return wide ? 3 : 2; }

constexpr std::uint64_t slots_for(std::uint64_t keys) {
  return std::min<std::uint64_t>(index_slots_per_key * keys + index_spare_slots, not_found);
}

// lib/ has this too, as indexTableLength.
constexpr std::uint64_t index_table_length(std::uint64_t rows, bool wide) {
  return index_header_words + slots_for(rows) * slot_words(wide);
}

constexpr std::uint64_t used_words(const IndexHeader& header, bool wide) {
  return header.span != 0 ? (header.size + 1) / 2 : header.size * slot_words(wide);
}

// For `keys` different keys. `least` has the least `a`, and `greatest` the greatest `a` and the
// greatest group. The body is direct if that takes no more room than hashing would.
constexpr IndexHeader header_for(std::uint64_t keys, IndexKey least, IndexKey greatest, bool wide,
                                 std::uint64_t seed) {
  const std::uint64_t slots = slots_for(keys);
  const std::uint64_t room = std::min<std::uint64_t>(2 * slots * slot_words(wide), not_found);
  const std::uint64_t groups = std::uint64_t{greatest.group} + 1;
  const std::uint64_t last = greatest.low - least.low;
  const bool is_far = wide && greatest.high - least.high != (greatest.low < least.low ? 1 : 0);
  if (keys == 0 || is_far || last >= room / groups) return {0, slots, 0, 0, seed};
  return {last + 1, (last + 1) * groups, least.low, least.high, seed};
}

// Reads a table. Whatever its words hold, a probe stays within them and comes to an end.
template <bool Wide>
struct IndexTable {
  static constexpr std::uint64_t words_in_slot = slot_words(Wide);

  const std::uint64_t* body;
  std::uint64_t least_low;
  std::uint64_t least_high;
  std::uint64_t seed;
  std::uint32_t span;
  std::uint32_t size;

  static constexpr IndexTable of(const std::uint64_t* words, std::uint64_t length) {
    if (length < index_header_words) return {words, 0, 0, 0, 0, 0};
    const auto span = static_cast<std::uint32_t>(words[0]);
    const auto size = static_cast<std::uint32_t>(words[1]);
    const bool fits = used_words({span, size, 0, 0, 0}, Wide) <= length - index_header_words;
    return {words + index_header_words, words[2], words[3], words[4], span, fits ? size : 0};
  }

  [[nodiscard]] constexpr bool is_direct() const { return span != 0; }

  // In a direct body. It is `size` or more for a key outside the range.
  [[nodiscard]] constexpr std::uint64_t place_of(IndexKey key) const {
    const std::uint64_t offset = key.low - least_low;
    const bool is_near = !Wide || key.high - least_high == (key.low < least_low ? 1 : 0);
    return is_near && offset < span ? std::uint64_t{key.group} * span + offset : size;
  }

  // The first slot in which to look for a key.
  [[nodiscard]] constexpr std::uint32_t home_of(IndexKey key) const {
    std::uint64_t state = seed * (2 * std::uint64_t{key.group} + 1);
    if constexpr (Wide) state = mix(state, key.high);
    return static_cast<std::uint32_t>((mix(state, key.low) >> 32) * size >> 32);
  }

  [[nodiscard]] constexpr std::uint32_t after(std::uint32_t slot) const {
    return slot + 1 == size ? 0 : slot + 1;
  }

  static constexpr std::uint64_t tag_of(IndexKey key, std::uint32_t number) {
    return std::uint64_t{key.group} << 32 | (number + 1);
  }

  // Where in the body a slot's words are: `low`, then `high` if it is wide, and then the tag.
  static constexpr std::uint64_t key_at(std::uint32_t slot) { return slot * words_in_slot; }
  static constexpr std::uint64_t tag_at(std::uint32_t slot) {
    return key_at(slot) + words_in_slot - 1;
  }

  [[nodiscard]] constexpr bool holds(std::uint32_t slot, std::uint64_t tag, IndexKey key) const {
    std::uint64_t differs = (body[key_at(slot)] ^ key.low) | (tag >> 32 ^ key.group);
    if constexpr (Wide) differs |= body[key_at(slot) + 1] ^ key.high;
    return differs == 0;
  }

  // The key's number, or `not_found`.
  [[nodiscard]] constexpr std::uint32_t find(IndexKey key) const {
    if (is_direct()) {
      const std::uint64_t place = place_of(key);
      if (place >= size) return not_found;
      return static_cast<std::uint32_t>(body[place / 2] >> place % 2 * 32) - 1;
    }
    std::uint32_t slot = home_of(key);
    for (std::uint32_t left = size; left != 0; --left, slot = after(slot)) {
      const std::uint64_t tag = body[tag_at(slot)];
      if (tag == 0 || holds(slot, tag, key)) return static_cast<std::uint32_t>(tag) - 1;
    }
    return not_found;
  }
};

}  // namespace safe_sycl::engine
