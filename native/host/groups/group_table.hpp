// Numbers the distinct keys that one thread meets.
//
// Usually groups are listed: they are numbered in the order in which they are met, and found in a
// hash table. Keys of one word that lie close together are found by their place in a range instead.
// If the groups fill enough of that range, the table is dense: a key's place is its group's number,
// so nothing is looked up and the groups are in order already. Otherwise an index gives the group
// at each place.
//
// A table renumbers its groups when it becomes dense, stops being so, or widens a dense range.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "group_id.hpp"
#include "key_hash.hpp"
#include "key_layout.hpp"

namespace safe_sycl::host {

// Packed keys of one word, from `least` to `greatest` inclusive. By default it is empty.
struct KeyRange {
  std::uint64_t least = UINT64_MAX;
  std::uint64_t greatest = 0;

  void include(KeyRange other) {
    least = std::min(least, other.least);
    greatest = std::max(greatest, other.greatest);
  }
  [[nodiscard]] bool holds(std::uint64_t key) const { return least <= key && key <= greatest; }
  [[nodiscard]] std::uint64_t span() const { return greatest - least; }
};

class GroupTable {
 public:
  using OnRenumbering = std::function<void(const Renumbering&)>;

  // `rows` is about how many rows it will see. Any function that is not const may call `follow`.
  GroupTable(KeyLayout layout, std::uint64_t rows, OnRenumbering follow);

  // The group of each row of the tile, which must have at least one kept row.
  const GroupId* find(Tile& tile);

  // One more than the highest number. In a dense table, not every number below it is a group.
  [[nodiscard]] std::size_t size() const { return is_dense() ? met_.size() : hash_.size(); }
  [[nodiscard]] const KeyLayout& layout() const { return layout_; }
  [[nodiscard]] bool is_dense() const { return !met_.empty(); }
  // From the least to the greatest key that has been met. The keys must be one word.
  [[nodiscard]] KeyRange extent() const;

  // The range must hold the extent.
  void make_dense(KeyRange range);
  // Also forgets the range.
  void make_listed();

  // Empty if the keys are found by hashing.
  [[nodiscard]] KeyRange range() const { return range_; }
  // For a dense table: a byte for each key of the range, which is 1 if the key has been met.
  [[nodiscard]] const std::uint8_t* met() const { return met_.data() + 1; }
  // A key's place in the range, counted from 1.
  [[nodiscard]] GroupId place_of(std::uint64_t key) const {
    return static_cast<GroupId>(key - range_.least + 1);
  }

  // For a listed table: a group's packed keys.
  [[nodiscard]] const std::uint64_t* words_of(std::size_t group) const {
    return hash_.words_of(group);
  }

  // Replaces each value k of a u32 key by element k of `ranks`. No group can be found after that.
  void rank_key(std::size_t key, const Column& ranks);

 private:
  bool find_among_few(const Tile& tile);
  bool find_in_range(std::size_t rows);
  void choose_numbering(std::size_t rows);
  void make_index(KeyRange range);
  [[nodiscard]] bool has_range() const { return range_.least <= range_.greatest; }

  // Calls visit(group, key) for each group. The keys must be one word.
  template <class Visit>
  void for_each_key(Visit visit) const;

  KeyLayout layout_;
  std::uint64_t rows_;
  OnRenumbering follow_;
  std::vector<std::uint64_t> packed_;
  std::vector<GroupId> ids_;

  KeyHash hash_;
  // A listed table next considers a range when it has this many groups.
  std::size_t next_look_ = few_groups + 1;

  KeyRange range_;
  // These have an element for each place in the range, counted from 1. At most one is in use.
  List<std::uint8_t> met_;
  List<GroupId> index_;
};

}  // namespace safe_sycl::host
