// A branch that is not taken, or or_null, can hide a row's failure, and the row is then kept. The
// running values of later rows would silently lack that row, so they take over its failure.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "../execution.hpp"
#include "../groups/group_id.hpp"
#include "tile.hpp"

namespace safe_sycl::host {

// The failures that one cumsum or previous passes on, apart for each group of its `by`. A cumsum
// passes one on to all later rows of the group, and a previous only to the next. Where the `by`
// itself failed, the row could belong to any group, so all of them take over that failure.
class CarriedFailures {
 public:
  using Cause = std::shared_ptr<const RowFailure>;

  // Whether any later row may still take over a failure.
  [[nodiscard]] bool any() const { return all_.failed_groups != 0 || all_.failed_keys != 0; }

  // Fails each kept row of the node that follows a failed one, and remembers this tile's failures.
  // The node's statuses must be in its own buffer. `groups` is null if it has no `by`.
  void pass_on(Node& node, Tile& tile, const GroupId* groups);

  // Why the row failed, if the latest pass_on() gave it a failure. Otherwise null.
  [[nodiscard]] const RowFailure* cause_in(std::size_t row) const {
    return row < in_tile_.size() ? in_tile_[row].get() : nullptr;
  }
  void start_tile() { in_tile_.clear(); }

  void renumber(const Renumbering& renumbering) { renumbering.apply(groups_); }

  // As in Running.
  void checkpoint();
  void undo();

 private:
  struct Group {
    Cause cause;
    std::uint64_t failed_keys = 0;  // how many there had been at the group's latest row
  };

  struct AllGroups {
    std::size_t failed_groups = 0;
    std::uint64_t failed_keys = 0;
    Cause key_cause;
  };

  void set(GroupId id, Group group);

  List<Group> groups_;
  AllGroups all_;
  std::vector<Cause> in_tile_;

  bool logging_ = false;
  AllGroups at_checkpoint_;
  std::vector<std::pair<GroupId, Group>> log_;
};

}  // namespace safe_sycl::host
