// Numbers the distinct keys that one thread meets.
//
// Usually groups are listed: they are numbered in the order in which they are met, and found in a
// hash table. Keys of one word that lie close together are found by their place in a range instead.
// If the groups fill enough of that range, the table is dense: a key's place is its group's number,
// so nothing is looked up and the groups are in order already. Otherwise an index gives the group
// at each place.
//
// A table renumbers its groups when it becomes dense, stops being so, or widens a dense range or
// the windows of its keys.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "group_id.hpp"
#include "key_hash.hpp"
#include "key_layout.hpp"

namespace safe_sycl::host {

// The widest layout that any of a program's threads has needed. They all take it up, so that their
// groups can be merged as they stand.
struct CommonLayout {
  explicit CommonLayout(KeyLayout full) : layout(std::move(full)) { layout.make_narrow(); }

  std::mutex mutex;  // guards the layout
  KeyLayout layout;
  std::atomic<unsigned> changes{0};
};

class GroupTable {
 public:
  using OnRenumbering = std::function<void(const Renumbering&)>;

  // `rows` is about how many rows it will see. Any function that is not const may call `follow`.
  GroupTable(KeyLayout layout, std::uint64_t rows, OnRenumbering follow);
  GroupTable(std::shared_ptr<CommonLayout> common, std::uint64_t rows, OnRenumbering follow);

  // The group of each row of the tile, which must have at least one kept row.
  const GroupId* find(Tile& tile);

  // Finds the key of each group of a table that has the same common layout. It calls
  // visit(groups there, groups here) for some at a time.
  void take_groups(GroupTable& other,
                   const std::function<void(std::span<const GroupId>, const GroupId*)>& visit);

  // One more than the highest number. In a dense table, not every number below it is a group.
  [[nodiscard]] std::size_t size() const { return is_dense() ? met_.size() : hash_.size(); }
  [[nodiscard]] const KeyLayout& layout() const { return layout_; }
  [[nodiscard]] bool is_dense() const { return !met_.empty(); }
  // From the least to the greatest key that has been met. The keys must be one word.
  [[nodiscard]] KeyRange extent() const;

  // Packs its keys as the common layout now does.
  void take_up_layout();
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

  // Replaces each value k of a u32 key by element k of `ranks`. The layout must hold every
  // u32 there, and no group can be found afterwards.
  void rank_key(std::size_t key, const Column& ranks);

 private:
  void widen_layout(Tile& tile);
  template <class Word>
  bool find_in_range(const Word* words, const Tile& tile);
  void find_slowly(const Tile& tile);
  void choose_numbering(std::size_t rows);
  void make_index(KeyRange range);
  // False once a listed table has grown enough to consider a range again.
  [[nodiscard]] bool may_stay() const {
    return is_dense() || layout_.words() != 1 || size() <= next_look_;
  }
  [[nodiscard]] bool has_range() const { return !range_.is_empty(); }

  // Calls visit(group, key) for each group. The keys must be one word.
  template <class Visit>
  void for_each_key(Visit visit) const;

  std::shared_ptr<CommonLayout> common_;
  KeyLayout layout_;
  unsigned changes_ = 0;  // of the common layout, when it was last taken up
  // Whether rows that are not kept have had keys outside the layout's windows.
  bool packs_only_kept_ = false;
  std::uint64_t rows_;
  OnRenumbering follow_;
  std::vector<std::uint64_t> packed_;
  std::vector<std::uint32_t> short_words_;
  std::vector<GroupId> ids_;

  KeyHash hash_;
  // A listed table next considers a range when it has this many groups.
  std::size_t next_look_ = 1;

  KeyRange range_;
  // These have an element for each place in the range, counted from 1. At most one is in use.
  List<std::uint8_t> met_;
  List<GroupId> index_;
};

}  // namespace safe_sycl::host
