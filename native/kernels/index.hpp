// The kernels of the command `index`. The key index numbers keys in no fixed order, so each key's
// first row is noted, and a running sum over those rows gives the numbers that are wanted.
#pragma once

#include <cstdint>

#include "../engine/index_table.hpp"
#include "formula/key_index.hpp"
#include "packed_keys.hpp"

namespace safe_numbers::builtin {

// A work-item takes one row. `first_rows` starts as all ones, and has an element for each key that
// may be new. If a work-item stops, the same launch may be made again.
struct number_keys {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint64_t> packed, std::uint32_t words,
                  inout<std::uint32_t> slots, inout<std::uint64_t> keys, std::uint64_t seed,
                  std::uint32_t capacity, std::uint32_t known, inout<std::uint32_t> report,
                  out<std::uint32_t> numbers, inout<std::uint32_t> first_rows) const {
    const auto row = static_cast<std::uint32_t>(item[0]);
    const std::uint32_t number = find_or_add(
        KeyInMemory{packed.data() + item[0] * words, words, 1, 0}, address_of(slots.data()),
        address_of(keys.data()), seed, address_of(report.data()),
        static_cast<std::uint32_t>(slots.size() / 2), capacity, known);
    if (numbers.size() != 0) numbers.data()[row] = number;
    if (number == no_number) {
      at_address<PassReport>(address_of(report.data()))->any_stopped = 1;
    } else if (number >= known && first_rows.data()[number - known] > row) {
      global_atomic<std::uint32_t>(first_rows.data()[number - known]).fetch_min(row);
    }
  }
};

// A work-item takes one new key, and writes a 1 for its first row to two arrays of zeros. Those and
// `positions` may be left out.
struct mark_first_rows {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint32_t> first_rows, in<std::uint64_t> positions,
                  std::uint64_t first_position, inout<std::uint8_t> firsts,
                  inout<std::uint32_t> counts) const {
    const std::uint32_t row = first_rows.data()[item[0]];
    const std::uint64_t at = positions.size() != 0 ? positions.data()[row] - first_position : row;
    if (at < firsts.size()) firsts.data()[at] = 1;
    if (counts.size() != 0) counts.data()[row] = 1;
  }
};

// A work-item takes one row. For this kernel and the next, `counts` has how many different keys
// there are up to and including each row.
struct renumber_keys {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint32_t> first_rows, in<std::uint32_t> counts,
                  inout<std::uint32_t> numbers) const {
    std::uint32_t& number = numbers.data()[item[0]];
    number = counts.data()[first_rows.data()[number]] - 1;
  }
};

// A work-item enters one key into a table that has its header and is otherwise zeros. `zero` is the
// ordered form of the value 0, and `groups` may be left out.
template <bool Wide>
struct enter_in_table {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint32_t> first_rows, in<std::uint32_t> counts,
                  in<std::uint8_t> values, std::uint8_t type, raw::u128 zero,
                  in<std::uint32_t> groups, inout<std::uint64_t> table) const {
    const std::uint32_t row = first_rows.data()[item[0]];
    const std::uint32_t number = counts.data()[row] - 1;
    const IndexKey key = index_key(ordered_element(values, type, row) - zero,
                                   groups.size() != 0 ? groups.data()[row] : 0);
    const auto layout = IndexTable<Wide>::of(table.data(), table.size());
    std::uint64_t* const body = table.data() + index_header_words;
    if (layout.is_direct()) {
      const std::uint64_t place = layout.place_of(key);
      if (place < layout.size) at_address<std::uint32_t>(address_of(body))[place] = number + 1;
      return;
    }
    const auto claims = [&](std::uint32_t slot) {
      std::uint64_t free = 0;
      return global_atomic<std::uint64_t>(body[layout.tag_at(slot)])
          .compare_exchange_strong(free, layout.tag_of(key, number));
    };
    std::uint32_t slot = layout.home_of(key);
    while (!claims(slot)) slot = layout.after(slot);
    body[layout.key_at(slot)] = key.low;
    if (Wide) body[layout.key_at(slot) + 1] = key.high;
  }
};

}  // namespace safe_numbers::builtin
