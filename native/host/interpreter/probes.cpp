// The instructions that look for each row's value in a table. No loop here branches on what it has
// loaded, so the processor overlaps the loads of many rows and mispredicts nothing.
//
// Each loop writes a position for each row as i64, which is how a lookup wants it, or -1 for none.
// It returns the OR of them all.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "../../engine/index_table.hpp"
#include "tile_loops.hpp"

namespace safe_sycl::host {
namespace {

void flag_missing(std::int64_t* __restrict found, std::size_t rows,
                  std::uint8_t* __restrict flags) {
  for (std::size_t i = 0; i < rows; ++i) {
    flags[i] = found[i] < 0 ? 1 : 0;
    found[i] = std::max<std::int64_t>(found[i], 0);
  }
}

void give_positions(Node& node, Tile& tile, std::int64_t all) {
  node.value = {.small = node.small_buffer, .status = tile.inherited(node), .bits = 32};
  if (all >= 0) return;
  vectorised<flag_missing>(node.small_buffer, tile.rows, tile.flags);
  tile.mark(node, 1, null);
}

template <class T, bool Wide, bool Grouped>
struct Keys {
  using Table = IndexTable<Wide>;

  const T* values;
  const std::uint32_t* groups;

  SAFE_NUMBERS_INLINE IndexKey operator[](std::size_t i) const {
    const std::uint32_t group = Grouped ? groups[i] : 0;
    if constexpr (Wide) return index_key(static_cast<raw::i128>(values[i]), group);
    return index_key(values[i], group);
  }
};

template <class Keys>
std::int64_t find_directly(typename Keys::Table table, Keys keys, std::size_t rows,
                           std::int64_t* __restrict found) {
  const auto* const entries = reinterpret_cast<const std::byte*>(table.body);
  std::int64_t all = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const std::uint64_t place = table.place_of(keys[i]);
    const std::uint64_t is_inside = place < table.size ? UINT64_MAX : 0;
    std::uint32_t entry = 0;
    std::memcpy(&entry, entries + (place & is_inside) * sizeof entry, sizeof entry);
    found[i] = static_cast<std::int64_t>(entry & is_inside) - 1;
    all |= found[i];
  }
  return all;
}

// All the rows try their first slot, then those that met another key try the next, and so on.
template <class Keys>
std::int64_t find_by_hash(typename Keys::Table table, Keys keys, std::size_t rows,
                          std::uint32_t* __restrict slots, std::uint32_t* __restrict waiting,
                          std::int64_t* __restrict found) {
  std::size_t count = 0;
  const auto try_slot = [&](std::size_t i) {
    const std::uint64_t tag = table.body[table.tag_at(slots[i])];
    found[i] = std::int64_t{static_cast<std::uint32_t>(tag)} - 1;
    waiting[count] = static_cast<std::uint32_t>(i);
    count += both(tag != 0, !table.holds(slots[i], tag, keys[i])) ? 1 : 0;
  };
  for (std::size_t i = 0; i < rows; ++i) {
    slots[i] = table.home_of(keys[i]);
    __builtin_prefetch(table.body + table.tag_at(slots[i]));
  }
  for (std::size_t i = 0; i < rows; ++i) try_slot(i);
  for (std::uint32_t tried = 1; count != 0 && tried < table.size; ++tried) {
    for (const std::uint32_t i : std::span(waiting, std::exchange(count, 0))) {
      slots[i] = table.after(slots[i]);
      try_slot(i);
    }
  }
  for (const std::uint32_t i : std::span(waiting, count)) found[i] = -1;
  std::int64_t all = 0;
  for (std::size_t i = 0; i < rows; ++i) all |= found[i];
  return all;
}

template <class Keys>
std::int64_t find_keys(Node& node, Tile& tile, Keys keys) {
  const Column& column = tile.input(node.instruction->column);
  const auto table = Keys::Table::of(
      reinterpret_cast<const std::uint64_t*>(column.data) + column.start, column.length);
  if (table.size == 0) return std::fill_n(node.small_buffer, tile.rows, -1), -1;
  if (table.is_direct())
    return vectorised<find_directly<Keys>>(table, keys, tile.rows, node.small_buffer);
  return vectorised<find_by_hash<Keys>>(table, keys, tile.rows, tile.spare<std::uint32_t>(0),
                                        tile.spare<std::uint32_t>(1), node.small_buffer);
}

template <bool Wide, class T>
std::int64_t find_values(Node& node, Tile& tile, const T* values) {
  if (node.b == nullptr) return find_keys(node, tile, Keys<T, Wide, false>{values, nullptr});
  return find_keys(node, tile, Keys<T, Wide, true>{values, tile.values<std::uint32_t>(*node.b)});
}

template <class T>
struct Search {
  const std::byte* table;
  std::uint32_t length;  // at least 1
  const T* values;
  const std::uint32_t* starts;
  const std::uint32_t* ends;
};

// Searches for a few rows side by side. Each moves `passed` over the elements at or below its
// value, by steps that halve, and never beyond the end of its range.
template <class T, std::size_t Lanes>
SAFE_NUMBERS_INLINE std::int64_t search_lanes(const Search<T>& search, std::size_t first,
                                              std::int64_t* __restrict found) {
  std::array<std::uint64_t, Lanes> start{};
  std::array<std::uint64_t, Lanes> end{};
  std::uint64_t lengths = 0;
  for (std::size_t i = 0; i < Lanes; ++i) {
    const std::uint32_t own_end = std::min(search.ends[first + i], search.length);
    const std::uint32_t own_start = search.starts[first + i];
    // An empty range is moved to where there is an element before it to read.
    start[i] = own_start < own_end ? own_start : 1;
    end[i] = own_start < own_end ? own_end : 1;
    lengths |= end[i] - start[i];
  }
  std::array<std::uint64_t, Lanes> passed = start;
  for (std::uint64_t step = std::bit_floor(lengths); step != 0; step /= 2) {
    for (std::size_t i = 0; i < Lanes; ++i) {
      const std::uint64_t next = std::min(passed[i] + step, end[i]);
      T element;
      std::memcpy(&element, search.table + (next - 1) * sizeof element, sizeof element);
      passed[i] = element <= search.values[first + i] ? next : passed[i];
    }
  }
  std::int64_t all = 0;
  for (std::size_t i = 0; i < Lanes; ++i) {
    found[first + i] = static_cast<std::int64_t>(passed[i] != start[i] ? passed[i] : 0) - 1;
    all |= found[first + i];
  }
  return all;
}

template <class T>
std::int64_t search_rows(Search<T> search, std::size_t rows, std::int64_t* __restrict found) {
  constexpr std::size_t lanes = 8;
  std::int64_t all = 0;
  std::size_t i = 0;
  for (; i + lanes <= rows; i += lanes) all |= search_lanes<T, lanes>(search, i, found);
  for (; i < rows; ++i) all |= search_lanes<T, 1>(search, i, found);
  return all;
}

}  // namespace

void find_loop(Node& node, Tile& tile) {
  Node& a = *node.a;
  std::int64_t all = 0;
  if (bytes_of(a.type()) < sizeof(raw::i128)) {
    // The bits of a u64 serve as they are.
    all = find_values<false>(node, tile,
                             a.type() == Type::u64 ? tile.values<std::int64_t>(a) : tile.small(a));
  } else if (a.value.small != nullptr) {
    all = find_values<true>(node, tile, a.value.small);
  } else {
    all = find_values<true>(node, tile, tile.values<raw::i128>(a));
  }
  give_positions(node, tile, all);
}

void search_loop(Node& node, Tile& tile) {
  const Column& table = tile.input(node.instruction->column);
  const auto length = static_cast<std::uint32_t>(std::min<std::uint64_t>(table.length, UINT32_MAX));
  if (length == 0) {
    std::fill_n(node.small_buffer, tile.rows, -1);
    return give_positions(node, tile, -1);
  }
  with_type(node.a->type(), [&]<class T>(T /*type*/) {
    const Search<T> search{table.data + table.start * sizeof(T), length, tile.values<T>(*node.a),
                           tile.values<std::uint32_t>(*node.b),
                           tile.values<std::uint32_t>(*node.c)};
    give_positions(node, tile, vectorised<search_rows<T>>(search, tile.rows, node.small_buffer));
  });
}

}  // namespace safe_sycl::host
