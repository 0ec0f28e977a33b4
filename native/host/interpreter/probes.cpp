// The instructions that look for each row's value in a table. No loop here branches on what it has
// loaded, so the processor overlaps the loads of many rows and mispredicts nothing.
//
// Each loop writes a position for each row as i64, which is how a lookup wants it, or -1 for none.
// It returns the OR of them all.
#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "../../engine/index_table.hpp"
#include "../system/bitmaps.hpp"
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

std::int64_t find_nothing(Node& node, const Tile& tile) {
  std::fill_n(node.small_buffer, tile.rows, -1);
  return -1;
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

// Some rows all try their first slot, then those that met another key try the next, and so on.
template <class Keys>
std::int64_t find_by_hash(typename Keys::Table table, Keys keys, std::size_t rows,
                          std::uint32_t* __restrict slots, std::int64_t* __restrict found) {
  // Gives the row's bit if it must try again.
  const auto try_slot = [&](std::size_t i) {
    const std::uint32_t slot = slots[i];
    const std::uint64_t tag = table.body[table.tag_at(slot)];
    const bool is_other = both(tag != 0, !table.holds(slot, tag, keys[i]));
    found[i] = std::int64_t{static_cast<std::uint32_t>(tag)} - 1;
    return std::uint64_t{is_other} << i % 64;
  };
  for (std::size_t i = 0; i < rows; ++i) {
    slots[i] = table.home_of(keys[i]);
    __builtin_prefetch(table.body + table.tag_at(slots[i]));
  }
  for (std::size_t first = 0; first < rows; first += 64) {
    std::uint64_t waiting = 0;
    for (std::size_t i = first; i < std::min(first + 64, rows); ++i) waiting |= try_slot(i);
    for (std::uint32_t tried = 1; waiting != 0 && tried < table.size; ++tried) {
      for_each_bit(std::exchange(waiting, 0), first, [&](std::size_t i) {
        slots[i] = table.after(slots[i]);
        waiting |= try_slot(i);
      });
    }
  }
  std::int64_t all = 0;
  for (std::size_t i = 0; i < rows; ++i) all |= found[i];
  return all;
}

template <class Keys>
std::int64_t find_keys(Node& node, Tile& tile, Keys keys) {
  const Column& column = tile.input(node.instruction->column);
  const auto table = Keys::Table::of(
      reinterpret_cast<const std::uint64_t*>(column.data) + column.start, column.length);
  if (table.size == 0) return find_nothing(node, tile);
  if (table.is_direct())
    return vectorised<find_directly<Keys>>(table, keys, tile.rows, node.small_buffer);
  return vectorised<find_by_hash<Keys>>(table, keys, tile.rows, tile.spare<std::uint32_t>(0),
                                        node.small_buffer);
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

// All the rows search side by side. Each moves `last` over the elements at or below its value, by
// steps that halve, and never beyond `limits`, which is the last element of its range.
template <class T>
std::int64_t search_rows(Search<T> search, std::size_t rows, std::uint32_t* __restrict last,
                         std::uint32_t* __restrict limits, std::int64_t* __restrict found) {
  const auto is_at_or_below = [&](std::uint32_t position, std::size_t i) {
    T element;
    std::memcpy(&element, search.table + std::size_t{position} * sizeof element, sizeof element);
    return element <= search.values[i];
  };
  std::uint32_t distances = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    limits[i] = std::min(search.ends[i] - 1, search.length - 1);
    last[i] = std::min(search.starts[i], limits[i]);
    distances |= search.ends[i] != 0 ? limits[i] - last[i] : 0;
  }
  for (std::uint32_t step = std::bit_floor(distances); step != 0; step /= 2) {
    for (std::size_t i = 0; i < rows; ++i) {
      const std::uint32_t move = std::min(step, limits[i] - last[i]);
      last[i] += move & (0 - std::uint32_t{is_at_or_below(last[i] + move, i)});
    }
  }
  std::int64_t all = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const bool has_range = search.starts[i] < std::min(search.ends[i], search.length);
    found[i] = last[i] | (std::int64_t{both(has_range, is_at_or_below(last[i], i))} - 1);
    all |= found[i];
  }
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
  if (length == 0) return give_positions(node, tile, find_nothing(node, tile));
  with_type(node.a->type(), [&]<class T>(T /*type*/) {
    const Search<T> search{table.data + table.start * sizeof(T), length, tile.values<T>(*node.a),
                           tile.values<std::uint32_t>(*node.b),
                           tile.values<std::uint32_t>(*node.c)};
    give_positions(node, tile,
                   vectorised<search_rows<T>>(search, tile.rows, tile.spare<std::uint32_t>(0),
                                              tile.spare<std::uint32_t>(1), node.small_buffer));
  });
}

}  // namespace safe_sycl::host
