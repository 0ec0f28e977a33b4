#include "key_hash.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <new>
#include <random>
#include <span>

#include "../../engine/mix.hpp"
#include "../system/vectors.hpp"

namespace safe_sycl::host {
namespace {

using engine::mix;

void mix_into(const std::uint64_t* words, std::size_t rows, std::uint64_t* __restrict hashes) {
  for (std::size_t i = 0; i < rows; ++i) hashes[i] = mix(hashes[i], words[i]);
}

void find_places(const std::uint64_t* tags, std::uint64_t start, int shift, std::size_t rows,
                 std::uint64_t* __restrict places) {
  for (std::size_t i = 0; i < rows; ++i) places[i] = mix(start, tags[i]) >> shift;
}

}  // namespace

std::uint64_t hash_seed() {
  static const std::uint64_t drawn = mix(std::random_device{}(), 1);
  return drawn;
}

void KeyHash::make_room(std::size_t groups) {
  // A collision costs a mispredicted branch, so a table that stays in the cache is kept emptier.
  const std::size_t wanted = groups * (groups < 8192 ? 8 : 2);
  if (wanted <= slots_.size()) return;
  forget_slots();
  slots_.resize(std::bit_ceil(wanted));
  const int shift = std::countl_zero(slots_.size() - 1);
  const std::uint64_t start = hash_seed();
  for (std::size_t group = 1; group < size_; ++group) {
    const std::span<const std::uint64_t> words(words_of(group), words_);
    std::uint64_t tag = words.size() == 1 ? words[0] : start;
    for (std::size_t i = 0; words.size() > 1 && i < words.size(); ++i) tag = mix(tag, words[i]);
    std::size_t at = mix(start, tag) >> shift;
    while (slots_[at].group != 0) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = {tag, static_cast<GroupId>(group)};
  }
}

void KeyHash::find(const std::uint64_t* packed, std::size_t stride, std::size_t rows,
                   GroupId* ids) {
  const std::size_t words = words_;
  if (size_ + rows > std::numeric_limits<GroupId>::max()) throw std::bad_alloc();
  // With two slots for each group, the table cannot fill even if every row is a new group.
  make_room(size_ + rows / 2);
  const std::uint64_t* tags = packed;
  if (words > 1) {
    tags_.assign(rows, hash_seed());
    for (std::size_t word = 0; word < words; ++word) {
      vectorised<mix_into>(&packed[word * stride], rows, tags_.data());
    }
    tags = tags_.data();
  }
  places_.resize(stride);
  const std::uint64_t* const places = places_.data();
  const std::size_t last = slots_.size() - 1;
  vectorised<find_places>(tags, hash_seed(), std::countl_zero(last), rows, places_.data());

  const auto has_keys_of = [&](GroupId group, std::size_t row) {
    for (std::size_t word = 0; word < words; ++word) {
      if (words_of(group)[word] != packed[word * stride + row]) return false;
    }
    return true;
  };
  Slot* const slots = slots_.data();
  // A large table does not fit the cache, so each row's slot is prefetched some rows ahead.
  constexpr std::size_t ahead = 32;
  for (std::size_t i = 0; i < std::min(ahead, rows); ++i) __builtin_prefetch(slots + places[i]);
  for (std::size_t i = 0; i < rows; ++i) {
    if (i + ahead < rows) __builtin_prefetch(slots + places[i + ahead]);
    for (std::size_t at = places[i];; at = (at + 1) & last) {
      Slot& slot = slots[at];
      if (slot.group == 0) {
        slot = {tags[i], add(packed + i, stride)};
      } else if (slot.tag != tags[i] || (words > 1 && !has_keys_of(slot.group, i))) {
        continue;
      }
      ids[i] = slot.group;
      break;
    }
  }
}

}  // namespace safe_sycl::host
