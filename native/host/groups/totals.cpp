#include "totals.hpp"

#include <algorithm>

namespace safe_sycl::host {

Totals::Totals(const Program& program, std::uint64_t rows) : plan_(program), rows_(rows) {
  if (!plan_.keys.empty()) layout_.emplace(program, plan_.keys);
  expect_threads(1);
}

void Totals::expect_threads(std::size_t threads) {
  while (parts_.size() < threads) {
    auto made = std::make_unique<Part>();
    for (const Tally& tally : plan_.tallies) {
      made->accumulators.push_back(make_accumulator(tally, layout_.has_value()));
      made->accumulators.back()->expect(only_group + 1);
    }
    const auto follow = [own = made.get()](const Renumbering& renumbering) {
      for (const auto& accumulator : own->accumulators) accumulator->renumber(renumbering);
    };
    if (layout_) made->table = std::make_unique<GroupTable>(*layout_, rows_, follow);
    parts_.push_back(std::move(made));
  }
}

bool Totals::add(Part& part, Tile& tile) const {
  const GroupId* const ids = part.table ? part.table->find(tile) : nullptr;
  const Groups groups{ids, part.size()};
  for (std::size_t i = 0; i < plan_.tallies.size(); ++i) {
    Accumulator& accumulator = *part.accumulators[i];
    accumulator.expect(groups.size);
    if (!accumulator.add(tile.node(plan_.tallies[i].sink), tile, groups)) return false;
    tile.ahead.advance(turns_in_total);
  }
  return true;
}

bool Totals::notices_bad_floats() const {
  return std::ranges::any_of(parts_.front()->accumulators, &Accumulator::notices_bad_floats);
}

}  // namespace safe_sycl::host
