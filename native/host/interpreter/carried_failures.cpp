#include "carried_failures.hpp"

#include "implementations.hpp"

namespace safe_sycl::host {

void CarriedFailures::pass_on(Node& node, Tile& tile, const GroupId* groups) {
  const bool is_lasting = node.instruction->op == Op::cumsum;
  const Status* const keys = node.b != nullptr ? node.b->value.status : nullptr;
  Status* const statuses = node.status_buffer;
  const auto own_failure = [&](std::size_t row) -> Cause {
    if (statuses[row] < first_failure) return nullptr;
    return std::make_shared<RowFailure>(describe_failure(tile, statuses[row], row));
  };
  in_tile_.resize(tile.rows);
  for (std::size_t row = 0; row < tile.rows; ++row) {
    if (tile.kept != nullptr && tile.kept[row] == 0) continue;
    if (keys != nullptr && keys[row] >= first_failure) {
      if (is_lasting && all_.key_cause) continue;
      all_.key_cause = own_failure(row);
      ++all_.failed_keys;
      continue;
    }
    const GroupId id = groups != nullptr ? groups[row] : 0;
    if (id >= groups_.size()) groups_.resize(id + std::size_t{1});
    const Group& group = groups_[id];
    const bool missed_a_row = group.failed_keys != all_.failed_keys && !(is_lasting && group.cause);
    Cause earlier = missed_a_row ? all_.key_cause : group.cause;
    set(id, {is_lasting && earlier ? earlier : own_failure(row), all_.failed_keys});
    const bool operand_failed = statuses[row] >= first_failure && statuses[row] != node.failure;
    if (!earlier || operand_failed) continue;
    in_tile_[row] = std::move(earlier);
    statuses[row] = node.failure;
    node.value.status = statuses;
  }
}

void CarriedFailures::set(GroupId id, Group group) {
  Group& held = groups_[id];
  if (held.cause == group.cause && held.failed_keys == group.failed_keys) return;
  if (held.cause) --all_.failed_groups;
  if (group.cause) ++all_.failed_groups;
  std::swap(held, group);
  if (logging_) log_.emplace_back(id, std::move(group));
}

void CarriedFailures::checkpoint() {
  logging_ = true;
  at_checkpoint_ = all_;
  log_.clear();
}

void CarriedFailures::undo() {
  all_ = at_checkpoint_;
  for (; !log_.empty(); log_.pop_back()) groups_[log_.back().first] = std::move(log_.back().second);
}

}  // namespace safe_sycl::host
