// Counts the rows of a tile.
#include "../../../engine/totals/count.hpp"
#include "state_list.hpp"
#include "tuned.hpp"

namespace safe_sycl::host {
namespace {

void flag_present(const Status* status, std::size_t rows, std::int64_t* __restrict flags) {
  for (std::size_t i = 0; i < rows; ++i) flags[i] = status[i] == present ? 1 : 0;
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
    } else if (groups.ledger != nullptr && status == nullptr) {
      groups.ledger->enter(*this, groups.ledger->ones(tile.rows), 0);
    } else if (groups.ledger != nullptr) {
      std::int64_t* const flags = groups.ledger->room(tile.rows);
      vectorised<flag_present>(status, tile.rows, flags);
      groups.ledger->enter(*this, flags, 0);
    } else {
      for_each_row(counts, groups, tile.rows, [&](std::size_t i) {
        counts[groups.ids[i]].add(status == nullptr || status[i] == present ? 1 : 0);
      });
    }
    return true;
  }

  void take(GroupId group, std::int64_t sum, int /*exponent*/) override { states_[group].add(sum); }

 private:
  bool all_rows_;
};

}  // namespace

std::unique_ptr<Accumulator> make_count(bool all_rows) {
  return std::make_unique<Counts>(all_rows);
}

}  // namespace safe_sycl::host
