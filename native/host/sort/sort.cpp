#include "sort.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "../../engine/ordered_words.hpp"
#include "../system/bitmaps.hpp"
#include "../system/pages.hpp"

namespace safe_sycl::host {

using namespace engine;

void sort(const Sort& command, std::span<const Region> regions,
          const std::atomic<bool>& /*cancelled*/) {
  const std::vector<KeyColumn> keys = key_columns(command.keys, regions);
  const std::size_t rows = command.rows();
  List<std::uint32_t> order(rows);
  std::iota(order.begin(), order.end(), 0U);
  List<std::pair<bool, raw::u128>> words(rows);
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
    with_type(key->type, [&]<class T>(T /*type*/) {
      for (std::size_t i = 0; i < rows; ++i) {
        unsigned_t<T> bits;
        std::memcpy(&bits, key->values + i * sizeof bits, sizeof bits);
        const bool is_null = key->validity != nullptr && !bit_at(key->validity, key->first_bit + i);
        words[i] = {is_null, is_null ? raw::u128{0} : ordered_bits<T>(bits, key->descending)};
      }
    });
    std::ranges::stable_sort(order, [&](std::uint32_t a, std::uint32_t b) {
      return words[a].first != words[b].first ? words[b].first : words[a].second < words[b].second;
    });
  }
  const auto wanted = elements_of<std::uint32_t>(command.record.order, regions);
  std::copy_n(order.begin(), wanted.size(), wanted.begin());
  const auto ranks = elements_of<std::uint32_t>(command.record.ranks, regions);
  std::uint32_t rank = 0;
  for (std::size_t i = 0; i < rows && !ranks.empty(); ++i) {
    rank = i != 0 && words[order[i]] == words[order[i - 1]] ? rank + 1 : 0;
    ranks[order[i]] = rank;
  }
}

}  // namespace safe_sycl::host
