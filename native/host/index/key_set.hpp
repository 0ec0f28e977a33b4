// A hash table of packed keys, for one thread at a time. It numbers them from 0 as it meets them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "../../engine/mix.hpp"
#include "../groups/key_hash.hpp"
#include "../system/pages.hpp"

namespace safe_sycl::host {

// Of a key whose words lie `stride` apart.
inline std::uint64_t hash_of(std::uint64_t seed, const std::uint64_t* key, std::size_t words,
                             std::size_t stride) {
  for (std::size_t w = 0; w < words; ++w) seed = engine::mix(seed, key[w * stride]);
  return seed;
}

class KeySet {
 public:
  static constexpr std::size_t most_at_once = 64;

  // Each key has this many words.
  explicit KeySet(std::size_t words) : words_(words) {}

  [[nodiscard]] std::size_t size() const { return size_; }

  // Forgets the keys, and makes ample room for about `expected` new ones.
  void reset(std::size_t expected) {
    size_ = 0;
    slots_.assign(std::bit_ceil(3 * expected), Slot{});
  }

  // Writes the number of each key, and gives a bit for each that was new. `Words` is the number of
  // words in a key, or 0 if that is not known when compiling.
  template <std::size_t Words>
  [[gnu::always_inline]] std::uint64_t add(const std::uint64_t* keys, std::size_t count,
                                           std::uint32_t* numbers) {
    make_room(size_ + count);
    const std::size_t words = Words != 0 ? Words : words_;
    const std::size_t last = slots_.size() - 1;
    Slot* const slots = slots_.data();
    auto* const known = keys_.as<std::uint64_t>();
    std::array<std::uint32_t, most_at_once> hashes{};
    for (std::size_t i = 0; i < count; ++i) {
      // These bits are below those that pick a shard, which are alike in all the keys of a set.
      hashes[i] = static_cast<std::uint32_t>(hash_of(seed_, keys + i * words, words, 1) >> 23);
      __builtin_prefetch(slots + (hashes[i] & last));
    }
    std::uint64_t added = 0;
    std::uint32_t size = size_;
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t* const key = keys + i * words;
      const auto holds_key = [&](Slot slot) {
        std::uint64_t differs = 0;
        for (std::size_t w = 0; w < words; ++w)
          differs |= known[(slot.entry - 1) * words + w] ^ key[w];
        return differs == 0;
      };
      std::size_t at = hashes[i] & last;
      while (slots[at].entry != 0 && !(slots[at].hash == hashes[i] && holds_key(slots[at]))) {
        at = (at + 1) & last;
      }
      if (slots[at].entry == 0) {
        for (std::size_t w = 0; w < words; ++w) known[size * words + w] = key[w];
        slots[at] = {hashes[i], ++size};
        added |= std::uint64_t{1} << i;
      }
      numbers[i] = slots[at].entry - 1;
    }
    size_ = size;
    return added;
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t entry = 0;  // one more than the key's number, or 0 if the slot is free
  };

  void make_room(std::size_t keys) {
    if (keys >= UINT32_MAX) throw std::bad_alloc();
    const std::size_t key_bytes = words_ * sizeof(std::uint64_t);
    if (keys * key_bytes > keys_.size()) {
      const Pages old = std::exchange(keys_, Pages(std::bit_ceil(keys) * key_bytes));
      std::copy_n(old.data(), size_ * key_bytes, keys_.data());
    }
    if (2 * keys <= slots_.size()) return;
    List<Slot> old = std::exchange(slots_, List<Slot>(std::bit_ceil(2 * keys)));
    // Moving the taken slots together first saves a branch that could not be predicted.
    std::size_t taken = 0;
    for (const Slot slot : old) {
      old[taken] = slot;
      taken += slot.entry != 0 ? 1 : 0;
    }
    const std::span slots(slots_);
    for (const Slot slot : std::span(old).first(taken)) {
      std::size_t at = slot.hash & (slots.size() - 1);
      while (slots[at].entry != 0) at = (at + 1) & (slots.size() - 1);
      slots[at] = slot;
    }
  }

  std::size_t words_;
  std::uint64_t seed_ = hash_seed();
  std::uint32_t size_ = 0;
  Pages keys_;
  List<Slot> slots_;  // a power of two, of which at most half are taken
};

}  // namespace safe_sycl::host
