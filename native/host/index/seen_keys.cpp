#include "seen_keys.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "ways.hpp"

namespace safe_sycl::host {
namespace {

// Enough for the threads, and few enough that the sets soon grow into huge pages.
constexpr std::size_t shards = 16;

std::uint32_t value_in(const std::byte* values, std::size_t row) {
  std::uint32_t value = 0;
  std::memcpy(&value, values + row * sizeof value, sizeof value);
  return value;
}

}  // namespace

SeenKeys::SeenKeys(std::span<const KeyColumn> keys) : packing_(Packing::for_any_rows(keys)) {
  for (const KeyColumn& key : keys) types_.push_back(key.type);
}

std::uint64_t SeenKeys::add(std::span<const KeyColumn> keys, const Blocks& blocks,
                            FirstRows& first_rows) {
  if (!is_whole_ || !std::ranges::equal(keys, types_, {}, &KeyColumn::type)) {
    throw Fault(Fault::Code::argument, "a stream's batches need the same keys, and no gap");
  }
  is_whole_ = false;
  if (sets_.empty() && make_room_for_small(keys, blocks)) {
    add_small(keys[0], blocks, first_rows);
  } else {
    while (sets_.size() < shards) sets_.emplace_back(packing_.words());
    index_by_hash({keys, packing_, blocks, first_rows, {}}, sets_);
    if (!small_.empty()) unmark_small(keys[0], blocks, first_rows);
  }
  is_whole_ = !blocks.is_cancelled();
  return count_ += first_rows.count();
}

// Returns false unless the batch suits the bits, and they take less memory than hashing could.
bool SeenKeys::make_room_for_small(std::span<const KeyColumn> keys, const Blocks& blocks) {
  constexpr std::size_t spare_words = std::size_t{1} << 14;
  const KeyColumn& key = keys[0];
  if (keys.size() != 1 || key.type != engine::Type::u32) return false;
  if (key.validity != nullptr && !all_bits_set(key.validity, key.first_bit, blocks.rows()))
    return false;
  std::uint32_t bits = 0;
  for (std::size_t row = 0; row < blocks.rows(); ++row) bits |= value_in(key.values, row);
  const std::size_t words = std::bit_ceil(std::size_t{bits} / 64 + 1);
  if (words > 2 * (count_ + blocks.rows()) + spare_words) return false;
  small_.resize(std::max(words, small_.size()));
  return true;
}

// One thread does this in less time than many take to hash the keys.
void SeenKeys::add_small(const KeyColumn& key, const Blocks& blocks, FirstRows& first_rows) {
  const std::byte* const values = key.values;
  const std::span small(small_);
  for (std::size_t block = 0; block < blocks.count() && !blocks.is_cancelled(); ++block) {
    blocks[block].in_parts(64, [&](RowRange part) {
      std::uint64_t unseen = 0;
      for (std::size_t row = part.first; row < part.end; ++row) {
        const std::uint32_t value = value_in(values, row);
        // The mask matters only if JavaScript has changed the key since room was made for it.
        std::uint64_t& word = small[value / 64 & (small.size() - 1)];
        unseen |= (~word >> value % 64 & 1) << row % 64;
        word |= std::uint64_t{1} << value % 64;
      }
      first_rows.word_of(part.first) = unseen;
    });
  }
  first_rows.finish();
}

// A key that is new to the sets is not new to the stream if it has a bit.
void SeenKeys::unmark_small(const KeyColumn& key, const Blocks& blocks,
                            FirstRows& first_rows) const {
  blocks.for_each([&](RowRange block) {
    first_rows.for_each(block, [&](std::size_t row) {
      if (key.validity != nullptr && !bit_at(key.validity, key.first_bit + row)) return;
      const std::uint32_t value = value_in(key.values, row);
      if (value / 64 < small_.size() && (small_[value / 64] >> value % 64 & 1) != 0)
        first_rows.word_of(row) &= ~FirstRows::bit_of(row);
    });
  });
  first_rows.finish();
}

}  // namespace safe_sycl::host
