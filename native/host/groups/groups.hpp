// Numbers the distinct keys that one thread meets.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../../engine/stepwise.hpp"
#include "../interpreter/tile.hpp"
#include "../system/pages.hpp"

namespace safe_sycl::host {

// Groups are numbered from 1. Rows that are not kept go to group 0, which nobody reads.
using GroupId = std::uint32_t;

// With this few groups, a vector pass that tests each row for each group beats going row by row.
inline constexpr std::size_t few_groups = 4;

// Unknown to whoever supplies the keys, so that they cannot be chosen to collide.
std::uint64_t hash_seed();

// Puts the rows that are not kept in group 0.
void drop_rows(const Tile& tile, GroupId* ids);

// A row's keys are packed into 64-bit words, which then compare as the keys should be ordered.
class KeyLayout {
 public:
  struct Key {
    std::int64_t value;
    Type type;
    std::size_t word;  // a 128-bit key has this word and the next
    int shift;
    bool nullable;
    std::size_t null_word;
    int null_shift;
  };

  // `values` name instructions.
  KeyLayout(const Program& program, const std::vector<std::int64_t>& values);

  [[nodiscard]] std::size_t words() const { return words_; }
  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }

  // Word w of row i goes to packed[w * tile.capacity + i].
  void pack(Tile& tile, std::uint64_t* packed) const;

  // Adds one key that is not null to words that lie `stride` apart, and start as zero.
  static void put(const Key& key, std::int64_t value, std::uint64_t* words, std::size_t stride);

  // Writes one key of a group, and returns false if it is null.
  template <class T>
  static bool unpack(const Key& key, const std::uint64_t* words, T& value) {
    const bool is_null = key.nullable && (words[key.null_word] >> key.null_shift & 1) != 0;
    if constexpr (is_wide<T>) {
      value = T{words[key.word], words[key.word + 1]};
    } else {
      value = static_cast<T>(words[key.word] >> key.shift);
    }
    value = is_null ? T{0} : static_cast<T>(value ^ min_of<T>);
    return !is_null;
  }

 private:
  std::vector<Key> keys_;
  std::size_t words_ = 0;
};

class GroupTable {
 public:
  // `rows` is about how many it will see.
  GroupTable(KeyLayout layout, std::uint64_t rows);

  // The group of each row of the tile, which has at least one kept row.
  const GroupId* find(Tile& tile) {
    const GroupId* const few = pack(tile);
    return few != nullptr ? few : find_packed(tile);
  }

  // The two halves of find(). The first is all of it while there are few groups, and otherwise
  // gives null and leaves the keys in packed(). There a row that is not kept has the keys of one
  // that is.
  const GroupId* pack(Tile& tile);
  const GroupId* find_packed(const Tile& tile);
  // Where a caller may pack the keys itself.
  std::uint64_t* room_for(const Tile& tile);
  [[nodiscard]] const std::uint64_t* packed() const { return packed_.data(); }

  // One more than the highest group.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const KeyLayout& layout() const { return layout_; }
  [[nodiscard]] const std::uint64_t* words_of(std::size_t group) const {
    return &keys_[group * layout_.words()];
  }

  // Replaces each value k of a u32 key by element k of `ranks`. No group can be found after that.
  void rank_key(std::size_t key, const Column& ranks);

 private:
  struct Slot {
    std::uint64_t tag;  // the key itself if it is one word, and otherwise its hash
    GroupId group;
  };

  bool fits_window(std::size_t rows);
  void find_in_window(std::size_t rows);
  void find_by_hash(const Tile& tile);
  void make_room(std::size_t groups);
  GroupId add_group(std::size_t row, std::size_t stride);

  KeyLayout layout_;
  List<std::uint64_t> keys_;
  std::size_t size_ = 1;
  std::vector<std::uint64_t> packed_;
  std::vector<std::uint64_t> tags_;
  std::vector<std::uint64_t> places_;
  std::vector<GroupId> ids_;

  // While the keys are one word and lie close together, key - window_start_ indexes `window_`.
  std::uint64_t widest_window_;
  std::uint64_t window_start_ = 0;
  List<GroupId> window_;
  // After that, an open-addressed hash table whose size is a power of two.
  bool hashed_;
  List<Slot> slots_;
};

}  // namespace safe_sycl::host
