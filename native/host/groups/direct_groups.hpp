// Groups for very many keys that lie close together. A key's distance from the least is its group,
// so nothing is looked up, and the groups are in order already.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "group_order.hpp"

namespace safe_sycl::host {

// Of packed keys that are one word.
struct KeyRange {
  std::uint64_t start;
  std::uint64_t size;  // a multiple of 64
};

// The range that the table's keys suggest, if they are many enough for its size.
std::optional<KeyRange> dense_range(const GroupTable& table);

class DirectGroups {
 public:
  explicit DirectGroups(KeyRange range) : range_(range), seen_(range.size / 64) {}

  // As GroupTable::find, but null if a key is outside the range.
  const GroupId* find(const std::uint64_t* words, const Tile& tile);

  [[nodiscard]] std::size_t size() const { return range_.size + 1; }
  // A bit for each key of the range that has been met.
  [[nodiscard]] const List<std::uint64_t>& seen() const { return seen_; }

 private:
  KeyRange range_;
  List<std::uint64_t> seen_;
  std::vector<GroupId> ids_;
};

// The direct groups of every thread, merged with those of the tables. A table can hold a key of the
// range too, from before there was one, or from a tile that reached outside it.
class DirectOrder {
 public:
  struct Source {
    const DirectGroups* groups;
    std::uint16_t part;
  };

  DirectOrder(KeyRange range, std::vector<Source> sources)
      : range_(range), sources_(std::move(sources)) {}

  // Cuts the tables' order into buckets anew, so that each has one slice of the range, or none.
  void add_to(GroupOrder& order) const;
  // All the members of such a bucket.
  std::span<const Member> members_of(const Bucket& bucket, List<Member>& room) const;

 private:
  // Takes from `others` those among the 64 keys, and gives a bit for each key that is a group.
  [[nodiscard]] std::uint64_t present(std::size_t word, std::span<Member>& others) const;

  KeyRange range_;
  std::vector<Source> sources_;
};

}  // namespace safe_sycl::host
