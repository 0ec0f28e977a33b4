// The numbers that a thread gives to the groups it meets.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../system/pages.hpp"

namespace safe_sycl::host {

// Groups are numbered from 1. Rows that do not count go to group 0, which is never read.
using GroupId = std::uint32_t;

// With no keys, every row is in this group.
inline constexpr GroupId only_group = 1;

// A change of the groups' numbers. Whatever is kept for each group must follow it.
struct Renumbering {
  List<GroupId> to;  // for each old number, the new one, or 0 if no group had it
  std::size_t size;  // one more than the highest new number

  // A number that no group moves to gets State{}. An empty list stays empty.
  template <class State>
  void apply(List<State>& states) const {
    if (states.empty()) return;
    List<State> moved(size);
    for (std::size_t group = 1; group < std::min(states.size(), to.size()); ++group) {
      moved[to[group]] = states[group];
    }
    states = std::move(moved);
  }
};

}  // namespace safe_sycl::host
