#include "totals.hpp"

#include <algorithm>

namespace safe_sycl::host {

Totals::Totals(const Program& program, std::uint64_t rows) : plan_(program), rows_(rows) {
  if (!plan_.keys.empty()) keys_ = std::make_shared<CommonLayout>(KeyLayout(program, plan_.keys));
  expect_threads(1);
}

void Totals::expect_threads(std::size_t threads) {
  while (parts_.size() < threads) {
    auto made = std::make_unique<Part>();
    for (const Tally& tally : plan_.tallies) {
      made->accumulators.push_back(make_accumulator(tally, keys_ != nullptr));
      made->accumulators.back()->expect(only_group + 1);
    }
    const auto follow = [own = made.get()](const Renumbering& renumbering) {
      own->ledger.settle();
      for (const auto& accumulator : own->accumulators) accumulator->renumber(renumbering);
    };
    if (keys_) made->table = std::make_unique<GroupTable>(keys_, rows_, follow);
    parts_.push_back(std::move(made));
  }
}

bool Totals::add(Part& part, Tile& tile) const {
  const GroupId* const ids = part.table ? part.table->find(tile) : nullptr;
  // Setting the ledger up costs as much as adding several rows for each group.
  const std::size_t size = part.size();
  const bool suits_ledger = ids != nullptr && size <= Ledger::most_groups && 16 * size <= rows_;
  const Groups groups{ids, size, suits_ledger ? &part.ledger : nullptr};
  for (std::size_t i = 0; i < plan_.tallies.size(); ++i) {
    Accumulator& accumulator = *part.accumulators[i];
    accumulator.expect(groups.size);
    if (!accumulator.add(tile.node(plan_.tallies[i].sink), tile, groups)) return false;
    tile.ahead.advance(turns_in_total);
  }
  part.ledger.add(ids, size, tile.rows);
  return true;
}

bool Totals::notices_bad_floats(std::int64_t sink) const {
  const auto result = std::ranges::find(plan_.results, sink, &PlannedResult::sink);
  return parts_.front()->accumulators[result->place]->notices_bad_floats();
}

}  // namespace safe_sycl::host
