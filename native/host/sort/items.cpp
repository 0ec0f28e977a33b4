#include "items.hpp"

#include <array>
#include <utility>

#include "../system/vectors.hpp"
#include "neighbours.hpp"

namespace safe_sycl::host::sorting {
namespace {

// A bucket of up to this many items needs no further digit.
constexpr std::size_t few = longest_reach + 1;
constexpr int most_digit_bits = 12;

Extent find_extent(const std::uint64_t* words, std::size_t count) {
  constexpr std::uint64_t top = std::uint64_t{1} << 63;
  std::int64_t least = INT64_MAX;
  std::int64_t greatest = INT64_MIN;
  for (std::size_t i = 0; i < count; ++i) {
    const auto word = static_cast<std::int64_t>(words[i] ^ top);
    least = std::min(least, word);
    greatest = std::max(greatest, word);
  }
  return {static_cast<std::uint64_t>(least) ^ top, static_cast<std::uint64_t>(greatest) ^ top};
}

}  // namespace

Extent Extent::of(std::span<const std::uint64_t> words) {
  return vectorised<find_extent>(words.data(), words.size());
}

// A radix sort from the highest digit. Each level takes its digit from the extent of its own items.
void sort_items(Items items, Item* spare) {
  if (std::ranges::is_sorted(items)) return;
  if (items.size() <= few) {
    std::ranges::copy(items, spare);
    return settle(spare, items.size(), items.size() - 1, items.data());
  }
  const int bits = std::min(static_cast<int>(std::bit_width(items.size())) - 1, most_digit_bits);
  const Digits digits(Extent::of(items), bits);
  std::array<std::uint32_t, std::size_t{1} << most_digit_bits> room;
  const std::span places = std::span(room).first(digits.count());
  std::ranges::fill(places, 0);
  for (const Item item : items) ++places[digits.of(item)];
  std::uint32_t longest = 0;
  for (std::uint32_t next = 0; std::uint32_t& place : places) {
    longest = std::max(longest, place);
    next += std::exchange(place, next);
  }
  for (const Item item : items) spare[places[digits.of(item)]++] = item;
  if (longest > few) {
    longest = 1;
    for (std::uint32_t begin = 0; const std::uint32_t end : places) {
      if (end - begin > few) {
        sort_items({spare + begin, spare + end}, &items[begin]);
      } else {
        longest = std::max(longest, end - begin);
      }
      begin = end;
    }
  }
  settle(spare, items.size(), longest - 1, items.data());
}

}  // namespace safe_sycl::host::sorting
