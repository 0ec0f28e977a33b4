// Puts the groups of every thread into one ascending order, in which equal keys are neighbours.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "groups.hpp"
#include "pages.hpp"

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
};

struct GroupOrder {
  Pages memory;
  std::vector<Bucket> buckets;
};

GroupOrder order_groups(std::span<const GroupTable* const> tables, std::size_t threads);

}  // namespace safe_sycl::host
