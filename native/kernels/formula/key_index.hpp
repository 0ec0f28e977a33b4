// An index that numbers keys from 0, in the order in which work-items first meet them. A key is one
// or more 64-bit words, and a `Key` is anything with `words` and `operator[]`.
//
// The first half of `slots` is for keys that are small numbers, each at its own place. Other keys
// are hashed into the second half. No work-item ever waits long for another: one that cannot get a
// number gives up, and the host launches it again, after making more room if need be.
#pragma once

#include <algorithm>
#include <cstdint>

#include "../../engine/mix.hpp"
#include "../../engine/steps.hpp"
#include "../memory.hpp"

namespace safe_numbers::builtin {

inline constexpr std::uint32_t no_number = ~std::uint32_t{0};

struct KeyInMemory {
  const std::uint64_t* first;
  std::uint32_t words;
  std::uint32_t stride;
  std::uint64_t flip;

  SAFE_NUMBERS_INLINE std::uint64_t operator[](std::uint32_t w) const {
    return first[std::uint64_t{w} * stride] ^ flip;
  }
};

struct KeyIndex {
  // What a slot holds. From `first_number` on, that plus the number of a key.
  enum : std::uint8_t { empty, claimed, no_room, first_number };

  std::uint64_t slots;
  // The words of each number's key. They start as zeros and are stored XORed with `seed`, so that
  // a stale read of one that has been written since matches no key.
  std::uint64_t keys;
  std::uint64_t seed;
  std::uint64_t report;
  std::uint32_t half;  // of the slots. It is a power of two, and at least twice `capacity`
  std::uint32_t capacity;
  std::uint32_t known;  // how many keys there were before this launch
  std::uint32_t padding;

  template <class Key>
  SAFE_NUMBERS_INLINE bool is_small(const Key& key) const {
    std::uint64_t upper = 0;
    for (std::uint32_t w = 0; w + 1 < key.words; ++w) upper |= key[w];
    return both(upper == 0, key[key.words - 1] < half);
  }

  // The first slot in which to look for a key.
  template <class Key>
  SAFE_NUMBERS_INLINE std::uint32_t home_of(const Key& key) const {
    std::uint64_t hash = seed;
    for (std::uint32_t w = 0; w < key.words; ++w) hash = mix(hash, key[w]);
    return is_small(key) ? static_cast<std::uint32_t>(key[key.words - 1])
                         : after(static_cast<std::uint32_t>(hash >> 32));
  }

  [[nodiscard]] SAFE_NUMBERS_INLINE std::uint32_t after(std::uint32_t slot) const {
    return half | ((slot + 1) & (half - 1));
  }

  // These three use plain loads, which a cache can serve. So they may miss a key that was added a
  // moment ago. A slot with no key gives a number that is not below `capacity`.
  [[nodiscard]] SAFE_NUMBERS_INLINE std::uint32_t number_in(std::uint32_t slot) const {
    return at_address<std::uint32_t>(slots)[slot] - first_number;
  }

  template <class Key>
  SAFE_NUMBERS_INLINE bool has_number(const Key& key, std::uint32_t number) const {
    const std::uint64_t* const stored = words_of(std::min(number, capacity - 1), key.words);
    bool same = number < capacity;
    for (std::uint32_t w = 0; w < key.words; ++w)
      same &= both(stored[w] == (key[w] ^ seed), stored[w] != 0);
    return same;
  }

  template <class Key>
  SAFE_NUMBERS_INLINE std::uint32_t find(const Key& key) const {
    for (std::uint32_t slot = home_of(key);; slot = after(slot)) {
      const std::uint32_t number = number_in(slot);
      if (number >= capacity) return no_number;
      if (has_number(key, number)) return number;
    }
  }

  [[nodiscard]] SAFE_NUMBERS_INLINE std::uint64_t* words_of(std::uint32_t number,
                                                            std::uint32_t words) const {
    return at_address<std::uint64_t>(keys) + std::uint64_t{number} * words;
  }
};

// Adds 1 to the counter, and gives what it held. When most keys are new, this would be the limit on
// an NVIDIA card, so the threads of a warp that get here together share one atomic.
SAFE_NUMBERS_INLINE std::uint32_t take_next(std::uint32_t& counter) {
#ifdef __NVPTX__
  std::uint32_t together = 0;
  std::uint32_t lower = 0;
  asm volatile("activemask.b32 %0;\nmov.u32 %1, %%lanemask_lt;" : "=r"(together), "=r"(lower));
  const auto count = [](std::uint32_t lanes) {
    return static_cast<unsigned>(std::popcount(lanes));
  };
  const std::uint32_t before = count(together & lower);
  std::uint32_t first =
      before == 0 ? global_atomic<std::uint32_t>(counter).fetch_add(count(together)) : 0;
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;"
               : "+r"(first)
               : "r"(std::countr_zero(together)), "r"(together));
  return first + before;
#else
  return global_atomic<std::uint32_t>(counter).fetch_add(1);
#endif
}

// Gives `no_number` if there is no room, or if the work-item that is adding a key takes too long.
// The index comes as its fields, since a struct would be passed through memory.
template <class Key>
[[gnu::noinline]] static std::uint32_t find_or_add(Key key, auto... fields) {
  constexpr unsigned patience = 1000;
  const KeyIndex index{fields..., 0};
  if (const std::uint32_t number = index.find(key); number != no_number) return number;
  for (std::uint32_t slot = index.home_of(key);; slot = index.after(slot)) {
    const global_atomic<std::uint32_t> place(at_address<std::uint32_t>(index.slots)[slot]);
    std::uint32_t entry = place.load();
    if (entry == KeyIndex::empty && place.compare_exchange_strong(entry, KeyIndex::claimed)) {
      const std::uint32_t number =
          index.known + take_next(at_address<PassReport>(index.report)->new_keys);
      const bool fits = number < index.capacity;
      for (std::uint32_t w = 0; w < key.words && fits; ++w)
        index.words_of(number, key.words)[w] = key[w] ^ index.seed;
      place.store(fits ? KeyIndex::first_number + number : std::uint32_t{KeyIndex::no_room},
                  sycl::memory_order::release);
    }
    unsigned looks = 0;
    do {
      entry = place.load(sycl::memory_order::acquire);
    } while (entry == KeyIndex::claimed && ++looks < patience);
    if (entry < KeyIndex::first_number) return no_number;
    const std::uint64_t* const stored = index.words_of(entry - KeyIndex::first_number, key.words);
    bool same = true;
    for (std::uint32_t w = 0; w < key.words; ++w) same &= stored[w] == (key[w] ^ index.seed);
    if (same) return entry - KeyIndex::first_number;
  }
}

// Enters each key that has a number into slots that are all empty.
struct enter_keys {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint64_t> keys, std::uint32_t words, std::uint64_t seed,
                  inout<std::uint32_t> slots) const {
    const KeyIndex index{0, 0, seed, 0, static_cast<std::uint32_t>(slots.size() / 2), 0, 0, 0};
    const auto entry = static_cast<std::uint32_t>(KeyIndex::first_number + item[0]);
    std::uint32_t slot = index.home_of(KeyInMemory{keys.data() + item[0] * words, words, 1, seed});
    for (;; slot = index.after(slot)) {
      std::uint32_t found = KeyIndex::empty;
      if (global_atomic<std::uint32_t>(slots.data()[slot]).compare_exchange_strong(found, entry))
        return;
    }
  }
};

}  // namespace safe_numbers::builtin
