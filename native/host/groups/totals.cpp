#include "totals.hpp"

#include <algorithm>

#include "../system/threads.hpp"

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

void Totals::absorb(std::uint64_t entries, std::span<const PartialTotals> partials,
                    const Describe& describe) {
  const std::size_t threads = threads_for_groups(entries);
  expect_threads(threads);
  for_each_task(threads, threads, [&](std::size_t thread) {
    Part& own = part(thread);
    Tile tile;
    tile.capacity = std::min<std::uint64_t>(entries, 1024);
    std::vector<std::size_t> taken(tile.capacity);
    const std::uint64_t end = entries * (thread + 1) / threads;
    for (std::uint64_t entry = entries * thread / threads; entry < end;) {
      std::uint64_t* const keys = own.table ? own.table->room_for(tile) : nullptr;
      for (tile.rows = 0; tile.rows < tile.capacity && entry < end; ++entry) {
        if (describe(entry, own.table ? keys + tile.rows : nullptr, tile.capacity))
          taken[tile.rows++] = entry;
      }
      if (tile.rows == 0) break;
      const GroupId* const ids = own.table ? own.table->find_packed(tile) : nullptr;
      for (std::size_t i = 0; i < partials.size(); ++i) {
        Accumulator& accumulator = *own.accumulators[i];
        accumulator.expect(own.size());
        for (std::size_t row = 0; row < tile.rows; ++row) {
          accumulator.absorb(ids != nullptr ? ids[row] : only_group, partials[i], taken[row]);
        }
      }
    }
  });
}

}  // namespace safe_sycl::host
