#include "table.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "../../engine/index_table.hpp"
#include "../groups/key_hash.hpp"

namespace safe_sycl::host {
namespace {

using namespace engine;

// The keys are read again here, so JavaScript may have moved one out of the range, or made them all
// alike. Entering those would take time that grows with the square of their number.
[[noreturn]] void keys_changed() {
  throw Fault(Fault::Code::argument, "the keys of a join were changed while it ran");
}

template <bool Wide>
void enter(const IndexTable<Wide>& table, std::uint64_t* body, IndexKey key, std::uint32_t number) {
  if (table.is_direct()) {
    const std::uint64_t place = table.place_of(key);
    if (place >= table.size) keys_changed();
    const std::uint32_t entry = number + 1;
    std::memcpy(reinterpret_cast<std::byte*>(body) + place * sizeof entry, &entry, sizeof entry);
    return;
  }
  // Different keys never come near such a run of taken slots, since most slots stay free.
  constexpr int longest_run = 1 << 14;
  std::uint32_t slot = table.home_of(key);
  for (int run = 0; run < longest_run; ++run, slot = table.after(slot)) {
    std::uint64_t found = 0;
    if (__atomic_compare_exchange_n(body + table.tag_at(slot), &found, table.tag_of(key, number),
                                    false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      body[table.key_at(slot)] = key.low;
      if (Wide) body[table.key_at(slot) + 1] = key.high;
      return;
    }
  }
  keys_changed();
}

template <class T>
struct TableKeys {
  std::span<const KeyColumn> columns;

  template <class Value>
  static Value read(const KeyColumn& column, std::size_t row) {
    Value value;
    std::memcpy(&value, column.values + row * sizeof value, sizeof value);
    return value;
  }

  [[nodiscard]] T value(std::size_t row) const { return read<T>(columns.back(), row); }
  [[nodiscard]] std::uint32_t group(std::size_t row) const {
    return columns.size() == 2 ? read<std::uint32_t>(columns[0], row) : 0;
  }
};

template <class T>
IndexHeader header_of(TableKeys<T> keys, const Blocks& blocks, const FirstRows& first_rows) {
  struct Extent {
    T least = max_of<T>;
    T greatest = min_of<T>;
    std::uint32_t group = 0;

    void include(const Extent& other) {
      least = std::min(least, other.least);
      greatest = std::max(greatest, other.greatest);
      group = std::max(group, other.group);
    }
  } all;
  std::mutex merging;
  blocks.for_each([&](RowRange block) {
    Extent own;
    first_rows.for_each(block, [&](std::size_t row) {
      const T value = keys.value(row);
      own.include({value, value, keys.group(row)});
    });
    const std::lock_guard lock(merging);
    all.include(own);
  });
  return header_for(first_rows.count(), index_key(all.least), index_key(all.greatest, all.group),
                    is_wide<T>, hash_seed());
}

template <class T>
void write_table_of(TableKeys<T> keys, const Blocks& blocks, const FirstRows& first_rows,
                    std::span<std::uint64_t> words) {
  const IndexHeader header = header_of(keys, blocks, first_rows);
  if (blocks.is_cancelled()) return;
  std::fill_n(words.data(), index_header_words, 0);
  std::memcpy(words.data(), &header, sizeof header);
  std::uint64_t* const body = words.data() + index_header_words;
  blocks.for_each(used_words(header, is_wide<T>),
                  [&](RowRange x) { std::fill_n(body + x.first, x.size(), 0); });
  const auto table = IndexTable<is_wide<T>>::of(words.data(), words.size());
  blocks.for_each([&](RowRange block) {
    std::uint32_t number = first_rows.number_of(block.first);
    const auto key_of = [&](std::size_t row) {
      return index_key(keys.value(row), keys.group(row));
    };
    block.in_parts(64, [&](RowRange part) {
      // An atomic swap waits for its memory, so the slots of several keys are fetched beforehand.
      if (!table.is_direct()) {
        first_rows.for_each(part, [&](std::size_t row) {
          __builtin_prefetch(body + table.tag_at(table.home_of(key_of(row))));
        });
      }
      first_rows.for_each(part,
                          [&](std::size_t row) { enter(table, body, key_of(row), number++); });
    });
  });
}

}  // namespace

void write_table(std::span<const KeyColumn> keys, const Blocks& blocks, const FirstRows& first_rows,
                 std::span<std::uint64_t> table) {
  with_type(keys.back().type, [&]<class T>(T /*type*/) {
    if constexpr (raw_integer<T>) write_table_of(TableKeys<T>{keys}, blocks, first_rows, table);
  });
}

}  // namespace safe_sycl::host
