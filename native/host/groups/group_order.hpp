// Puts the groups of every thread into one ascending order, in which equal keys are neighbours.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../system/pages.hpp"
#include "groups.hpp"

namespace safe_sycl::host {

// One group of one thread's table.
struct Member {
  std::uint64_t word;  // one word of its keys
  GroupId group;
  std::uint16_t part;  // which table
  bool starts_group;   // its keys differ from those of the member before it
};

// A run of the order that no group reaches out of, and so a task for one thread.
struct Bucket {
  std::span<Member> members;
  std::size_t groups;
  // Its slice of the direct groups, if it has one, as words of their bitmap.
  std::size_t first_word = 0;
  std::size_t last_word = 0;
};

struct GroupOrder {
  Pages memory;
  std::vector<Bucket> buckets;

  [[nodiscard]] std::span<Member> members() const {
    return {memory.as<Member>(), memory.size() / sizeof(Member)};
  }
};

GroupOrder order_groups(std::span<const GroupTable* const> tables, std::size_t threads);

}  // namespace safe_sycl::host
