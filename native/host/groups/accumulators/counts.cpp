// Counts the rows of a tile, with vector loops where there are no groups or few.
#include <array>

#include "../../../engine/totals/count.hpp"
#include "state_list.hpp"
#include "tuned.hpp"

namespace safe_sycl::host {
namespace {

using FewCounts = std::array<GroupId, few_groups>;

FewCounts count_by_few(const GroupId* ids, std::size_t rows) {
  FewCounts counts{};
  for (std::size_t i = 0; i < rows; ++i) {
#pragma GCC unroll 4
    for (GroupId group = 0; group < few_groups; ++group)
      counts[group] += ids[i] == group + 1 ? 1 : 0;
  }
  return counts;
}

class Counts final : public StateList<RowCount> {
 public:
  explicit Counts(bool all_rows) : all_rows_(all_rows) {}

  bool add(Node& sink, Tile& tile, Groups groups) override {
    const Status* const status = all_rows_ ? nullptr : sink.value.status;
    RowCount* const counts = states_.data();
    if (groups.ids == nullptr) {
      counts[only_group].add(static_cast<std::int64_t>(
          status == nullptr ? tile.kept_rows : count_flags(tile.counted(status), tile.rows)));
    } else if (status == nullptr && groups.size <= few_groups + 1) {
      const FewCounts found = vectorised<count_by_few>(groups.ids, tile.rows);
      for (std::size_t group = 1; group < groups.size; ++group) counts[group].add(found[group - 1]);
    } else {
      for (std::size_t i = 0, rows = tile.rows; i < rows; ++i) {
        counts[groups.ids[i]].add(status == nullptr || status[i] == present ? 1 : 0);
      }
    }
    return true;
  }

 private:
  bool all_rows_;
};

}  // namespace

std::unique_ptr<Accumulator> make_count(bool all_rows) {
  return std::make_unique<Counts>(all_rows);
}

}  // namespace safe_sycl::host
