#include "key_hash.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <new>
#include <random>
#include <span>
#include <utility>

#include "../../engine/mix.hpp"
#include "../../engine/types.hpp"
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

GroupId least_of(const GroupId* ids, std::size_t rows) {
  GroupId least = std::numeric_limits<GroupId>::max();
  for (std::size_t i = 0; i < rows; ++i) least = std::min(least, ids[i]);
  return least;
}

}  // namespace

std::uint64_t hash_seed() {
  static const std::uint64_t drawn = mix(std::random_device{}(), 1);
  return drawn;
}

void KeyHash::make_room(std::size_t groups) {
  // A collision costs another round, and a slot is small, so the table is kept rather empty.
  const std::size_t wanted = groups * (groups < 8192 ? 8 : 4);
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
    while (slots_[at] != 0) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = static_cast<GroupId>(group);
  }
}

void KeyHash::find(const std::uint64_t* packed, std::size_t stride, std::size_t rows,
                   GroupId* ids) {
  const std::size_t words = words_;
  if (size_ + rows > std::numeric_limits<GroupId>::max()) throw std::bad_alloc();
  // With four slots for each group, the table cannot fill even if every row is a new group.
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
  waiting_.resize(2 * stride);
  vectorised<find_places>(tags, hash_seed(), std::countl_zero(slots_.size() - 1), rows,
                          places_.data());
  if (words == 1) return look_up<true>(packed, stride, rows, ids);
  look_up<false>(packed, stride, rows, ids);
}

// Each round tries one slot for every row that is still waiting. No branch depends on the keys, so
// many rows can wait for memory at once. The rows that must go on are listed in a loop of their
// own, because a store whose address waits for memory would hold up the loads after it.
template <bool OneWord>
void KeyHash::look_up(const std::uint64_t* packed, std::size_t stride, std::size_t rows,
                      GroupId* ids) {
  const std::size_t words = OneWord ? 1 : words_;
  const std::size_t last = slots_.size() - 1;
  GroupId* const slots = slots_.data();
  std::uint64_t* const places = places_.data();
  std::uint32_t* const waiting = waiting_.data();
  std::uint32_t* const flags = waiting + stride;
  const std::uint64_t* keys = keys_.data();
  const auto is_another = [&](GroupId group, std::size_t row) {
    std::uint64_t differences = 0;
    for (std::size_t word = 0; word < words; ++word) {
      differences |= keys[group * words + word] ^ packed[word * stride + row];
    }
    return engine::both(group != 0, differences != 0);
  };
#pragma GCC unroll 4
  for (std::size_t i = 0; i < rows; ++i) ids[i] = slots[places[i]];
#pragma GCC unroll 4
  for (std::size_t i = 0; i < rows; ++i) flags[i] = is_another(ids[i], i) ? 1 : 0;
  std::size_t count = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < rows; count += flags[i++])
    waiting[count] = static_cast<std::uint32_t>(i);
  while (count != 0) {
    const std::size_t tried = std::exchange(count, 0);
    for (std::size_t k = 0; k < tried; ++k) {
      const std::size_t i = waiting[k];
      places[i] = (places[i] + 1) & last;
      ids[i] = slots[places[i]];
      flags[k] = is_another(ids[i], i) ? 1 : 0;
    }
    for (std::size_t k = 0; k < tried; count += flags[k++]) waiting[count] = waiting[k];
  }
  if (vectorised<least_of>(ids, rows) != 0) return;

  // These rows came to a free slot, which a row before them may have taken since.
  for (std::size_t i = 0; i < rows; ++i) {
    waiting[count] = static_cast<std::uint32_t>(i);
    count += ids[i] == 0 ? 1U : 0U;
  }
  for (const std::uint32_t i : std::span(waiting, count)) {
    std::size_t at = places[i];
    while (is_another(slots[at], i)) at = (at + 1) & last;
    if (slots[at] == 0) {
      slots[at] = add(packed + i, stride);
      keys = keys_.data();
    }
    ids[i] = slots[at];
  }
}

}  // namespace safe_sycl::host
