// Puts the groups of every thread into one ascending order, in which equal keys are neighbours.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../system/pages.hpp"
#include "group_table.hpp"

namespace safe_sycl::host {

// One thread's share of one group.
struct Member {
  std::uint64_t word;  // the packed keys if they are one word, and otherwise one of their words
  GroupId group;
  std::uint16_t part;  // the thread whose table it is in
  bool starts_group;   // its keys differ from those of the member before it
};

// A run of whole groups in the order, which one thread finishes.
struct Bucket {
  std::size_t groups = 0;
  std::span<Member> members{};  // if the tables are listed
  KeyRange keys{};              // if they are dense
};

// How many threads repay their start, for work on this many groups.
std::size_t threads_for_groups(std::size_t groups);

class GroupOrder {
 public:
  // The tables, one for each thread, are first all made dense or all made listed.
  explicit GroupOrder(std::vector<GroupTable*> tables);

  [[nodiscard]] const std::vector<Bucket>& buckets() const { return buckets_; }
  // Dense tables need no sorting, so their members are listed only now, in `room`.
  std::span<const Member> members_of(const Bucket& bucket, List<Member>& room) const;

 private:
  void sort_listed();
  void cut_dense(KeyRange keys);

  std::vector<GroupTable*> tables_;
  Pages members_;
  std::vector<Bucket> buckets_;
};

}  // namespace safe_sycl::host
