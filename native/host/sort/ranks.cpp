#include "ranks.hpp"

#include <algorithm>

#include "neighbours.hpp"

namespace safe_sycl::host::sorting {
namespace {

// How many rows before that position of the order have its key.
std::uint32_t rank_at(const KeyWords& key, std::span<const std::uint32_t> order, std::size_t at) {
  const auto differs = [&](std::uint32_t row) {
    const std::array pair{row, order[at]};
    return key.compare_neighbours({2, 0, pair.data()})[0] != 0;
  };
  const std::span earlier = order.first(at);
  return static_cast<std::uint32_t>(earlier.end() - std::ranges::partition_point(earlier, differs));
}

}  // namespace

bool rank_short_runs(Keys keys, const Stretch& stretch, std::span<std::uint32_t> ranks) {
  for (std::size_t begin = stretch.begin; begin < stretch.end;) {
    Rows rows = Rows{stretch.end}.part(begin, rows_in_load);
    const Signs signs = keys.front().compare_neighbours(rows);
    ShortRuns runs;
    std::uint64_t start = runs.starts[0] = 0;
    for (std::size_t i = 1; i < rows.count; ++i) {
      runs.starts[i] = start = std::max<std::uint64_t>(start, signs[i - 1] != 0 ? i : 0);
      runs.reach = std::max<std::size_t>(runs.reach, i - start);
    }
    if (runs.reach > longest_reach) return false;
    // The last run may go on beyond these rows, so it is left for the next.
    if (begin + rows.count != stretch.end) rows.count = start;
    const auto places = runs.places_by(keys.subspan(1), rows);
    for (std::size_t i = 0; i < rows.count; ++i)
      ranks[begin + i] = static_cast<std::uint32_t>(places[i] - runs.starts[i]);
    begin += rows.count;
  }
  return true;
}

void rank_sorted(const KeyWords& first, std::span<const std::uint32_t> order,
                 std::span<std::uint32_t> ranks, const Team& team) {
  team.for_each_piece(order.size(), [&](std::size_t begin, std::size_t end) {
    std::uint32_t rank = rank_at(first, order, begin);
    for (; begin < end; begin += rows_in_load - 1) {
      const Rows rows = Rows{end, 0, order.data()}.part(begin, rows_in_load);
      const Signs signs = first.compare_neighbours(rows);
      for (std::size_t i = 0; i < std::min(rows.count, rows_in_load - 1); ++i) {
        // The order may lie in an array that JavaScript can change.
        ranks[std::min<std::size_t>(rows.listed[i], ranks.size() - 1)] = rank;
        rank = (rank + 1) * (signs[i] == 0 ? 1 : 0);
      }
    }
  });
}

}  // namespace safe_sycl::host::sorting
