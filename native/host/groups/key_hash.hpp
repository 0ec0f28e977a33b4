// A hash table that numbers packed keys from 1, in the order in which it meets them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "group_id.hpp"

namespace safe_sycl::host {

// Drawn at random once in a process, so that nobody can choose keys that collide.
std::uint64_t hash_seed();

class KeyHash {
 public:
  // Each key has this many words.
  explicit KeyHash(std::size_t words) : words_(words), keys_(words) {}

  // Writes each row's group to `ids`. Word w of row i is packed[w * stride + i].
  void find(const std::uint64_t* packed, std::size_t stride, std::size_t rows, GroupId* ids);

  // Numbers a new key, whose words lie `stride` apart. Other code must call forget_slots() first.
  GroupId add(const std::uint64_t* key, std::size_t stride) {
    for (std::size_t word = 0; word < words_; ++word) keys_.push_back(key[word * stride]);
    return static_cast<GroupId>(size_++);
  }

  // Frees the slots. The next find() makes them anew from the keys.
  void forget_slots() { slots_ = List<GroupId>(); }

  // One more than the highest group.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const std::uint64_t* words_of(std::size_t group) const {
    return &keys_[group * words_];
  }
  [[nodiscard]] std::uint64_t* words_of(std::size_t group) { return &keys_[group * words_]; }

 private:
  void make_room(std::size_t groups);
  template <bool OneWord>
  void look_up(const std::uint64_t* packed, std::size_t stride, std::size_t rows, GroupId* ids);

  std::size_t words_;
  std::size_t size_ = 1;
  List<std::uint64_t> keys_;
  List<GroupId> slots_;  // open addressing: a power of two of groups, with 0 in a free slot
  std::vector<std::uint64_t> tags_;
  std::vector<std::uint64_t> places_;
  std::vector<std::uint32_t> waiting_;
};

}  // namespace safe_sycl::host
