// A hash table of packed keys, for one thread at a time. It numbers them from 0 as it meets them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../system/pages.hpp"

namespace safe_sycl::host {

class KeySet {
 public:
  // Each key has this many words.
  explicit KeySet(std::size_t words) : words_(words) {}

  [[nodiscard]] std::size_t size() const { return size_; }

  // Forgets the keys, and makes ample room for about `expected` new ones.
  void reset(std::size_t expected) {
    size_ = 0;
    slots_.assign(std::bit_ceil(4 * expected), Slot{});
  }

  // Call this before add() is given that many keys.
  void make_room(std::size_t more) {
    const std::size_t most = size_ + more;
    if (most >= UINT32_MAX) throw std::bad_alloc();
    if (most * words_ > keys_.size()) keys_.resize(most * words_ * 3 / 2);
    if (2 * most <= slots_.size()) return;
    const List<Slot> old = std::exchange(slots_, List<Slot>(std::bit_ceil(2 * most)));
    for (const Slot slot : old) {
      if (slot.entry == 0) continue;
      std::size_t at = slot.hash & last();
      while (slots_[at].entry != 0) at = (at + 1) & last();
      slots_[at] = slot;
    }
  }

  void prefetch(std::uint32_t hash) const { __builtin_prefetch(&slots_[hash & last()]); }

  // Gives the key's number, which for a new key is the size() before it. `Words` is the number of
  // words in a key, or 0 if that is not known when compiling.
  template <std::size_t Words>
  std::uint32_t add(const std::uint64_t* key, std::uint32_t hash) {
    const std::size_t words = Words != 0 ? Words : words_;
    for (std::size_t at = hash & last();; at = (at + 1) & last()) {
      Slot& slot = slots_[at];
      if (slot.entry == 0) {
        for (std::size_t w = 0; w < words; ++w) keys_[size_ * words + w] = key[w];
        slot = {hash, static_cast<std::uint32_t>(++size_)};
        return slot.entry - 1;
      }
      if (slot.hash != hash) continue;
      std::uint64_t differs = 0;
      for (std::size_t w = 0; w < words; ++w) differs |= keys_[(slot.entry - 1) * words + w] ^ key[w];
      if (differs == 0) return slot.entry - 1;
    }
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t entry = 0;  // one more than the key's number, or 0 if the slot is free
  };

  [[nodiscard]] std::size_t last() const { return slots_.size() - 1; }

  std::size_t words_;
  std::size_t size_ = 0;
  List<std::uint64_t> keys_;
  List<Slot> slots_;  // a power of two, of which at most half are taken
};

}  // namespace safe_sycl::host
