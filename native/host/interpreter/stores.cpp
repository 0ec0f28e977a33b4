// Writes the kept rows of a value to the job's outputs.
#include <algorithm>
#include <cstring>

#include "../system/bitmaps.hpp"
#include "tile_loops.hpp"

namespace safe_sycl::host {
namespace {

// `result` may be the same array as `values`.
template <class T>
void zero_nulls(const T* values, const Status* status, std::size_t rows, T* result) {
  for (std::size_t i = 0; i < rows; ++i) {
    const T x = values[i];
    result[i] = status[i] == present ? x : T{0};
  }
}

// Packs the kept rows into `room`, which may be the same array as `values`. To avoid a branch,
// every row is written, and the next one overwrites it if it was not kept.
template <class T>
const T* kept_values(const T* values, const Tile& tile, T* room) {
  const std::uint8_t* const kept = tile.kept;
  if (kept == nullptr) return values;
  for (std::size_t i = 0, next = 0, rows = tile.rows; i < rows; ++i) {
    room[next] = values[i];
    next += kept[i];
  }
  return room;
}

void store_flags(std::int64_t output, const Tile& tile) {
  write_bits(tile.output(output), tile.written + tile.bits_lead, tile.kept_rows,
             kept_values(tile.flags, tile, tile.flags));
}

// Widens values as it writes them. The target need not be aligned.
void write_wide(const std::int64_t* __restrict small, std::size_t rows,
                std::byte* __restrict target) {
  for (std::size_t i = 0; i < rows; ++i) {
    const std::int64_t sign = small[i] >> 63;
    std::memcpy(target + 16 * i, small + i, 8);
    std::memcpy(target + 16 * i + 8, &sign, 8);
  }
}

template <class T>
void store_values(Node& node, const Tile& tile) {
  std::byte* const target = tile.output(node.instruction->column) + tile.written * sizeof(T);
  const Value& value = node.a->value;
  if (is_wide<T> && value.data == nullptr && value.status == nullptr) {
    return vectorised<write_wide>(kept_values(value.small, tile, tile.spare<std::int64_t>(0)),
                                  tile.kept_rows, target);
  }
  const T* values = tile.values<T>(*node.a);
  T* const room = tile.spare<T>(0);
  if (const Status* const status = node.a->value.status) {
    vectorised<zero_nulls<T>>(values, status, tile.rows, room);
    values = room;
  }
  const void* const source = kept_values(values, tile, room);
  if (source != target) std::memmove(target, source, tile.kept_rows * sizeof(T));
}

}  // namespace

void store_loop(Node& node, Tile& tile) {
  const Instruction& instruction = *node.instruction;
  const Status* const status = node.a->value.status;
  const auto flag_present_rows = [&] {
    if (status == nullptr) return void(std::fill_n(tile.flags, tile.rows, 1));
    std::transform(status, status + tile.rows, tile.flags, [](Status x) { return x == present; });
  };
  if (instruction.op == Op::store) {
    with_size(bytes_of(node.type()), [&]<class T>(T /*size*/) { store_values<T>(node, tile); });
  } else {
    flag_present_rows();
    const auto* const values = tile.values<std::uint8_t>(*node.a);
    std::transform(values, values + tile.rows, tile.flags, tile.flags,
                   [](std::uint8_t x, std::uint8_t counts) { return both(x != 0, counts != 0); });
    store_flags(instruction.column, tile);
  }
  if (instruction.validity == none) return;
  flag_present_rows();
  store_flags(instruction.validity, tile);
}

}  // namespace safe_sycl::host
