#include "sort.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "leaders.hpp"
#include "ranks.hpp"
#include "sorter.hpp"

namespace safe_sycl::host {
namespace {

using namespace sorting;

// If the first key ascends already, this cuts the rows where it changes, every few thousand rows.
// Each stretch is then sorted in the cache, with no pass to divide them. Otherwise it gives none.
List<Stretch> ascending_stretches(const KeyWords& first, std::size_t rows, const Team& team) {
  constexpr std::size_t rows_in_stretch = 4096;
  List<std::size_t> cuts(divide_up(rows, rows_in_stretch));  // 0 where the key does not change
  std::atomic<bool> ascends{true};
  team.for_each_piece(rows, [&](std::size_t begin, std::size_t end) {
    // Each row of the piece is compared with the one before it.
    for (std::size_t at = std::max<std::size_t>(begin, 1); at < end && ascends;
         at += rows_in_load - 1) {
      const Signs signs = first.compare_neighbours(Rows{end}.part(at - 1, rows_in_load));
      if (std::accumulate(signs.begin(), signs.end(), std::int8_t{0}, std::bit_or<std::int8_t>()) <
          0)
        ascends = false;
      const auto ties = static_cast<std::size_t>(std::ranges::find(signs, 1) - signs.begin());
      if (ties != signs.size()) cuts[(at + ties) / rows_in_stretch] = at + ties;
    }
  });
  if (!ascends) return {};
  List<Stretch> stretches{{0, rows}};
  for (const std::size_t cut : cuts) {
    if (cut == 0) continue;
    stretches.back().end = cut;
    stretches.push_back({cut, rows});
  }
  return stretches;
}

void sort_keys(Keys keys, std::size_t rows, std::span<std::uint32_t> order,
               std::span<std::uint32_t> ranks, const Team& team) {
  if (ranks.empty() && order.size() <= rows / 16) {
    const List<std::uint32_t> first = leaders(keys, rows, order.size(), team);
    if (first.size() >= order.size()) {
      std::copy_n(first.begin(), order.size(), order.begin());
      return;
    }
  }
  List<Stretch> stretches = ascending_stretches(keys.front(), rows, team);
  if (stretches.empty()) {
    stretches.push_back({0, rows});
  } else if (order.empty()) {
    team.for_each(stretches.size(), [&](std::size_t i) {
      if (rank_short_runs(keys, stretches[i], ranks)) stretches[i].end = stretches[i].begin;
    });
    std::erase_if(stretches, [](const Stretch& stretch) { return stretch.size() == 0; });
    if (stretches.empty()) return;
  }
  const Pages room(order.size() < rows ? rows * sizeof(std::uint32_t) : 0);
  const std::span whole(order.size() < rows ? room.as<std::uint32_t>() : order.data(), rows);
  sort_stretches(keys, rows, stretches, whole, team);
  if (order.size() < rows) std::copy_n(whole.begin(), order.size(), order.begin());
  team.for_each(ranks.empty() ? 0 : stretches.size(), [&](std::size_t i) {
    rank_sorted(keys.front(), whole.subspan(stretches[i].begin, stretches[i].size()), ranks, team);
  });
}

}  // namespace

void sort_rows(std::span<const KeyColumn> columns, std::size_t rows, std::span<std::uint32_t> order,
               std::span<std::uint32_t> ranks, const std::atomic<bool>& cancelled) {
  if (rows == 0 || (order.empty() && ranks.empty())) return;
  std::vector<KeyWords> keys;
  keys.reserve(columns.size());
  for (const KeyColumn& column : columns) keys.emplace_back(column, rows);
  const Team team{std::min<std::size_t>(thread_limit(), divide_up(rows, Team::rows_in_piece)),
                  cancelled};
  try {
    sort_keys(keys, rows, order, ranks, team);
  } catch (const SortCancelled&) {
    return;
  }
}

void sort(const Sort& command, std::span<const Region> regions,
          const std::atomic<bool>& cancelled) {
  sort_rows(key_columns(command.keys, regions), command.rows(),
            elements_of<std::uint32_t>(command.record.order, regions),
            elements_of<std::uint32_t>(command.record.ranks, regions), cancelled);
}

}  // namespace safe_sycl::host
