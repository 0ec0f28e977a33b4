#include "table.hpp"

#include <algorithm>
#include <cstring>

#include "../../engine/index_table.hpp"
#include "../groups/key_hash.hpp"

namespace safe_sycl::host {

using namespace engine;

void write_table(std::span<const KeyColumn> keys, std::span<const std::uint32_t> first_rows,
                 std::span<std::uint64_t> table, const std::atomic<bool>& /*cancelled*/) {
  with_type(keys.back().type, [&]<class T>(T /*type*/) {
    if constexpr (raw_integer<T>) {
      List<IndexKey> list;
      T least = max_of<T>;
      T greatest = min_of<T>;
      std::uint32_t groups = 0;
      for (const std::size_t row : first_rows) {
        T a;
        std::uint32_t b = 0;
        std::memcpy(&a, keys.back().values + row * sizeof a, sizeof a);
        if (keys.size() == 2) std::memcpy(&b, keys[0].values + row * sizeof b, sizeof b);
        list.push_back(index_key(a, b));
        least = std::min(least, a);
        greatest = std::max(greatest, a);
        groups = std::max(groups, b);
      }
      const IndexHeader header = header_for(list.size(), index_key(least),
                                            index_key(greatest, groups), is_wide<T>, hash_seed());
      std::fill_n(table.data(), index_header_words + used_words(header, is_wide<T>), 0);
      std::memcpy(table.data(), &header, sizeof header);
      const auto layout = IndexTable<is_wide<T>>::of(table.data(), table.size());
      std::uint64_t* const body = table.data() + index_header_words;
      for (std::uint32_t number = 0; number < list.size(); ++number) {
        const IndexKey key = list[number];
        if (layout.is_direct()) {
          const std::uint64_t place = layout.place_of(key);
          body[place / 2] |= std::uint64_t{number + 1} << place % 2 * 32;
          continue;
        }
        std::uint32_t slot = layout.home_of(key);
        while (body[layout.tag_at(slot)] != 0) slot = layout.after(slot);
        body[layout.key_at(slot)] = key.low;
        if (is_wide<T>) body[layout.key_at(slot) + 1] = key.high;
        body[layout.tag_at(slot)] = layout.tag_of(key, number);
      }
    }
  });
}

}  // namespace safe_sycl::host
