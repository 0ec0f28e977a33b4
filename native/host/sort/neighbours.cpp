#include "neighbours.hpp"

#include <algorithm>

#include "../system/vectors.hpp"
#include "items.hpp"

namespace safe_sycl::host::sorting {
namespace {

using Places = std::array<std::uint64_t, rows_in_load>;

// A block of items, with room for its neighbours on each side.
class Padded {
 public:
  // The items are numbers `-before` to `end`. The values beyond those are in order with them all.
  Padded(std::size_t before, std::size_t end) {
    std::fill_n(items_.begin(), longest_reach - before, -1);
    std::fill_n(items() + end, std::min(longest_reach, rows_in_load + longest_reach - end),
                INT64_MAX);
  }

  [[nodiscard]] std::int64_t* items() { return items_.data() + longest_reach; }

 private:
  std::array<std::int64_t, longest_reach + rows_in_load + longest_reach> items_;
};

// Each item moves up by the number of lesser ones after it, and down by that of the greater ones
// before it. With `Ties`, it moves down past equal ones too, so that they all share a place. It
// returns the sum of the moves, which is then 0 only if none are equal.
template <bool Ties>
std::uint64_t find_places(const std::int64_t* items, std::size_t count, std::size_t reach,
                          std::uint64_t* __restrict places) {
  constexpr std::size_t at_once = 4;
  for (std::size_t i = 0; i < count; ++i) places[i] = i;
  for (std::size_t nearest = 1; nearest <= reach; nearest += at_once) {
    const std::int64_t* const later = items + nearest;
    const std::int64_t* const earlier = items - nearest - (at_once - 1);
    for (std::size_t i = 0; i < count; ++i) {
      std::uint64_t up = 0;
      std::uint64_t down = 0;
#pragma GCC unroll 4
      for (std::size_t k = 0; k < at_once; ++k) {
        up += later[i + k] < items[i] ? 1 : 0;
        down += earlier[i + k] > items[i] - (Ties ? 1 : 0) ? 1 : 0;
      }
      places[i] += up - down;
    }
  }
  std::uint64_t moves = 0;
  for (std::size_t i = 0; Ties && i < count; ++i) moves += places[i] - i;
  return moves;
}

// An item here is a row's place so far, above this many bits of a word.
constexpr int bits_below_place = bits_in_item - std::bit_width(rows_in_load);

void join(const std::uint64_t* places, const std::uint64_t* words, std::uint64_t least, int dropped,
          std::size_t count, std::int64_t* __restrict items) {
  constexpr std::uint64_t mask = (std::uint64_t{1} << bits_below_place) - 1;
  for (std::size_t i = 0; i < count; ++i) {
    items[i] = static_cast<std::int64_t>(places[i] << bits_below_place |
                                         ((words[i] - least) >> dropped & mask));
  }
}

}  // namespace

void settle(const std::uint64_t* from, std::size_t count, std::size_t reach, std::uint64_t* to) {
  Places places;
  for (std::size_t begin = 0; begin < count; begin += rows_in_load) {
    const std::size_t size = std::min(rows_in_load, count - begin);
    const std::size_t before = std::min(longest_reach, begin);
    const std::size_t end = std::min(size + longest_reach, count - begin);
    Padded padded(before, end);
    std::copy_n(from + begin - before, before + end, padded.items() - before);
    vectorised<find_places<false>>(padded.items(), size, reach, places.data());
    for (std::size_t i = 0; i < size; ++i) to[begin + places[i]] = from[begin + i];
  }
}

// Rows that tie so far share a place, and each word of the keys parts some of them.
Places ShortRuns::places_by(Keys keys, Rows rows) const {
  Places places = starts;
  Padded padded(0, rows.count);
  Words words;
  for (const KeyWords& key : keys) {
    key.load(rows, words);
    for (const auto& word : std::span(words).first(key.count())) {
      const Extent extent = Extent::of({word.data(), rows.count});
      for (int left = extent.bits(); left != 0;) {
        left = std::max(left - bits_below_place, 0);
        vectorised<join>(places.data(), word.data(), extent.least, left, rows.count,
                         padded.items());
        if (vectorised<find_places<true>>(padded.items(), rows.count, reach, places.data()) == 0)
          return places;
      }
    }
  }
  std::copy_n(places.begin(), rows.count, padded.items());
  vectorised<find_places<false>>(padded.items(), rows.count, reach, places.data());
  return places;
}

}  // namespace safe_sycl::host::sorting
