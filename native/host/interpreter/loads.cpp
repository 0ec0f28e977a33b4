// The instructions that bring values into a tile.
#include <algorithm>
#include <cstring>

#include "../../engine/decimal.hpp"
#include "../system/bitmaps.hpp"
#include "tile_loops.hpp"

namespace safe_sycl::host {
namespace {

void nulls_from(const std::uint8_t* __restrict valid, std::size_t rows, Status* __restrict status) {
  for (std::size_t i = 0; i < rows; ++i) status[i] = valid[i] != 0 ? present : null;
}

template <class T>
void pick_values(Column column, const Pick* picks, std::size_t rows, T* __restrict values) {
#pragma GCC unroll 4
  for (std::size_t i = 0; i < rows; ++i) values[i] = column.element<T>(picks[i]);
}

// The tile's rows of a column, where they lie if that will do, and otherwise in `room`.
template <class T>
const T* rows_of(Column column, const Tile& tile, T* room) {
  column.start += tile.offset;
  if (tile.picks != nullptr) {
    pick_values(column, tile.picks, tile.rows, room);
    return room;
  }
  const void* const data = column.data + column.start * sizeof(T);
  const bool aligned = reinterpret_cast<std::uintptr_t>(data) % alignof(T) == 0;
  return static_cast<const T*>(aligned ? data : std::memcpy(room, data, tile.rows * sizeof(T)));
}

void read_bits_of(const Column& bitmap, const Tile& tile, std::uint8_t* __restrict flags) {
  const std::uint64_t first = bitmap.start + tile.offset;
  if (tile.picks == nullptr) return read_bits(bitmap.data, first, tile.rows, flags);
  for (std::size_t i = 0; i < tile.rows; ++i) {
    flags[i] = bit_at(bitmap.data, first + tile.picks[i]) ? 1 : 0;
  }
}

const Status* load_nulls(Node& node, Tile& tile) {
  if (node.instruction->validity == none) return nullptr;
  const Column& validity = tile.input(node.instruction->validity);
  if (validity.data == nullptr) return nullptr;
  const std::uint8_t* valid = tile.flags;
  if (node.instruction->op == Op::load_masked) {
    valid = rows_of(validity, tile, tile.flags);
  } else if (all_bits_set(validity.data, validity.start + tile.offset + tile.distance_of(0),
                          tile.distance_of(tile.rows - 1) + 1 - tile.distance_of(0))) {
    return nullptr;
  } else {
    read_bits_of(validity, tile, tile.flags);
  }
  vectorised<nulls_from>(valid, tile.rows, node.status_buffer);
  return node.status_buffer;
}

template <class T>
void load(Node& node, Tile& tile) {
  node.value = {.data = rows_of(tile.input(node.instruction->column), tile, node.buffer<T>()),
                .status = load_nulls(node, tile)};
}

DecimalResult wide_element(const Node& node, const Tile& tile, std::size_t row) {
  const Column& column = tile.input(node.instruction->column);
  const auto value = column.element<raw::i256>(tile.offset + tile.distance_of(row));
  return within_digits(value, node.instruction->digits);
}

template <class T>
void constant(Node& node, Tile& tile) {
  std::fill_n(node.buffer<T>(), tile.capacity, static_cast<T>(constant_bits(*node.instruction)));
  node.value = {.data = node.data_buffer};
  if (node.instruction->op != Op::null) return;
  std::fill_n(node.status_buffer, tile.capacity, null);
  node.value.status = node.status_buffer;
}

// An index that does not fit i64 becomes -1, which no table has.
const std::int64_t* indexes_of(Node& index, Tile& tile) {
  if (const std::int64_t* const small = tile.small(index)) return small;
  auto* const indexes = tile.spare<std::int64_t>(0);
  with_type(index.type(), [&]<class T>(T /*type*/) {
    for (std::size_t i = 0; i < tile.rows; ++i) {
      const auto converted = rules::convert<std::int64_t>::apply(tile.values<T>(index)[i]);
      indexes[i] = converted.failed ? -1 : converted.value;
    }
  });
  return indexes;
}

// Returns false if any index is outside the table. The table must not be empty.
template <class T>
bool gather(const std::int64_t* indexes, Column table, std::size_t rows, T* values) {
  const std::uint64_t last = table.length - 1;
  std::uint64_t outside = 0;
  // The processor alone would keep too few of a large table's cache lines in flight.
  constexpr std::size_t ahead = 48;
  const std::size_t early = table.length * sizeof(T) > 1 << 22 && rows > ahead ? rows - ahead : 0;
  for (std::size_t i = 0; i < early; ++i) {
    const std::uint64_t later = std::min(static_cast<std::uint64_t>(indexes[i + ahead]), last);
    __builtin_prefetch(table.data + (table.start + later) * sizeof(T));
    const auto index = static_cast<std::uint64_t>(indexes[i]);
    outside |= index | (last - index);
    values[i] = table.element<T>(std::min(index, last));
  }
  for (std::size_t i = early; i < rows; ++i) {
    const auto index = static_cast<std::uint64_t>(indexes[i]);
    outside |= index | (last - index);
    values[i] = table.element<T>(std::min(index, last));
  }
  return outside >> 63 == 0;
}

template <class T>
void lookup(Node& node, Tile& tile) {
  constexpr std::uint8_t outside = 1;
  constexpr std::uint8_t absent = 2;
  const Column table = tile.input(node.instruction->column);
  const Column validity =
      node.instruction->validity == none ? Column{} : tile.input(node.instruction->validity);
  const std::int64_t* const indexes = indexes_of(*node.a, tile);
  T* const values = node.buffer<T>();
  node.value = {.data = values, .status = node.a->value.status};
  if (validity.data == nullptr && table.length != 0 &&
      vectorised<gather<T>>(indexes, table, tile.rows, values)) {
    return;
  }
  std::uint8_t* const flags = tile.flags;
  std::uint8_t seen = 0;
  for (std::size_t i = 0, rows = tile.rows; i < rows; ++i) {
    // The index is read only once, because JavaScript could change it between the check and its
    // use.
    const auto index =
        static_cast<std::uint64_t>(static_cast<const volatile std::int64_t*>(indexes)[i]);
    std::uint8_t flag = outside;
    values[i] = 0;
    if (index < table.length) {
      values[i] = table.element<T>(index);
      flag = validity.data == nullptr || bit_at(validity.data, validity.start + index) ? 0 : absent;
    }
    flags[i] = flag;
    seen |= flag;
  }
  if ((seen & outside) != 0) tile.mark(node, outside, node.failure);
  if ((seen & absent) != 0) tile.mark(node, absent, null);
}

}  // namespace

TileLoop load_loop_for(Type type) {
  return with_size(bytes_of(type), []<class T>(T /*size*/) -> TileLoop { return load<T>; });
}

TileLoop constant_loop_for(Type type) {
  return with_size(bytes_of(type), []<class T>(T /*size*/) -> TileLoop { return constant<T>; });
}

TileLoop lookup_loop_for(Type type) {
  return with_size(bytes_of(type), []<class T>(T /*size*/) -> TileLoop { return lookup<T>; });
}

void load_bits_loop(Node& node, Tile& tile) {
  read_bits_of(tile.input(node.instruction->column), tile, node.buffer<std::uint8_t>());
  node.value = {.data = node.data_buffer, .status = load_nulls(node, tile)};
}

void load_wide_loop(Node& node, Tile& tile) {
  node.value = {.data = node.data_buffer, .status = load_nulls(node, tile)};
  for (std::size_t i = 0; i < tile.rows; ++i) {
    const DecimalResult result = wide_element(node, tile, i);
    node.buffer<raw::i128>()[i] = result.value;
    tile.flags[i] = result.fault != DecimalFault::fine ? 1 : 0;
  }
  if (count_flags(tile.flags, tile.rows) != 0) tile.mark(node, 1, node.failure);
}

void row_index_loop(Node& node, Tile& tile) {
  const auto first = static_cast<std::int64_t>(tile.first_row_number + tile.first);
  for (std::size_t i = 0; i < tile.rows; ++i) {
    node.small_buffer[i] = first + static_cast<std::int64_t>(tile.distance_of(i));
  }
  node.value = {.data = node.small_buffer, .small = node.small_buffer};
}

failure explain_load_wide(Node& node, Tile& tile, std::size_t row) {
  return explain(wide_element(node, tile, row).fault);
}

}  // namespace safe_sycl::host
