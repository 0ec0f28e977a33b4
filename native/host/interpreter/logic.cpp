// Conditions, choices and nulls. Every branch is computed for every row, and what makes a choice
// lazy is that it takes the status of the chosen branch alone.
#include <algorithm>

#include "tile_loops.hpp"

namespace safe_sycl::host {
namespace {

constexpr std::array<Status, most_tile_rows> all_present{};

const Status* status_of(const Node& node) {
  return node.value.status != nullptr ? node.value.status : all_present.data();
}

// `Decides` is the value of one side that settles the result: false for AND and true for OR.
template <bool Decides>
void connect_values(const std::uint8_t* a, const std::uint8_t* b, std::size_t rows,
                    std::uint8_t* __restrict result) {
  for (std::size_t i = 0; i < rows; ++i) {
    result[i] = (Decides ? either(a[i] != 0, b[i] != 0) : both(a[i] != 0, b[i] != 0)) ? 1 : 0;
  }
}

// Only the statuses need this second loop. Where one side decides, connect_values has the right
// value already, whatever lies under the other side's null or failure.
template <bool Decides>
void connect_statuses(const std::uint8_t* a, const Status* first, const std::uint8_t* b,
                      const Status* second, std::size_t rows, Status* __restrict result) {
  for (std::size_t i = 0; i < rows; ++i) {
    const Status x = first[i];
    const Status y = second[i];
    const bool left_settles =
        either(x >= first_failure, both(x == present, (a[i] != 0) == Decides));
    const bool right_settles = both(y == present, (b[i] != 0) == Decides);
    result[i] = left_settles ? x : right_settles ? present : std::max(x, y);
  }
}

template <bool Decides>
void connect(Node& node, Tile& tile) {
  const auto* const a = tile.values<std::uint8_t>(*node.a);
  const auto* const b = tile.values<std::uint8_t>(*node.b);
  vectorised<connect_values<Decides>>(a, b, tile.rows, node.buffer<std::uint8_t>());
  node.value = {.data = node.data_buffer};
  if (node.a->value.status == nullptr && node.b->value.status == nullptr) return;
  vectorised<connect_statuses<Decides>>(a, status_of(*node.a), b, status_of(*node.b), tile.rows,
                                        node.status_buffer);
  node.value.status = node.status_buffer;
}

template <class T>
void pick(const std::uint8_t* takes_first, const T* first, const T* second, std::size_t rows,
          T* __restrict result) {
  for (std::size_t i = 0; i < rows; ++i) {
    const T x = first[i];
    const T y = second[i];
    result[i] = takes_first[i] != 0 ? x : y;
  }
}

void pick_value(Node& node, Tile& tile, const std::uint8_t* takes_first, Node& first,
                Node& second) {
  node.value = {};
  const std::size_t bytes = bytes_of(node.type());
  if (bytes > sizeof(std::int64_t) && tile.small(first) != nullptr &&
      tile.small(second) != nullptr) {
    vectorised<pick<std::int64_t>>(takes_first, first.value.small, second.value.small, tile.rows,
                                   node.small_buffer);
    node.value.small = node.small_buffer;
  } else {
    with_size(bytes, [&]<class T>(T /*size*/) {
      vectorised<pick<T>>(takes_first, tile.values<T>(first), tile.values<T>(second), tile.rows,
                          node.buffer<T>());
    });
    node.value.data = node.data_buffer;
  }
  if (first.value.status == nullptr && second.value.status == nullptr) return;
  vectorised<pick<Status>>(takes_first, status_of(first), status_of(second), tile.rows,
                           node.status_buffer);
  node.value.status = node.status_buffer;
}

void find_true(const std::uint8_t* condition, const Status* status, std::size_t rows,
               std::uint8_t* __restrict result) {
  for (std::size_t i = 0; i < rows; ++i) {
    result[i] = both(condition[i] != 0, status[i] == present) ? 1 : 0;
  }
}

template <bool Null>
void find_nulls(const Status* status, std::size_t rows, std::uint8_t* __restrict result) {
  for (std::size_t i = 0; i < rows; ++i) result[i] = (status[i] == null) == Null ? 1 : 0;
}

void failures_or(const Status* failures, const Status* others, std::size_t rows, Status* result) {
  for (std::size_t i = 0; i < rows; ++i) {
    const Status x = failures[i];
    const Status y = others[i];
    result[i] = x >= first_failure ? x : y;
  }
}

// Makes the node fail in each row where `earlier` did. The nulls of `earlier` are ignored.
void take_failures(Node& node, const Tile& tile, const Node& earlier) {
  if (earlier.value.status == nullptr) return;
  vectorised<failures_or>(earlier.value.status, status_of(node), tile.rows, node.status_buffer);
  node.value.status = node.status_buffer;
}

}  // namespace

void both_loop(Node& node, Tile& tile) { connect<false>(node, tile); }
void either_loop(Node& node, Tile& tile) { connect<true>(node, tile); }

void choose_loop(Node& node, Tile& tile) {
  vectorised<find_true>(tile.values<std::uint8_t>(*node.a), status_of(*node.a), tile.rows,
                        tile.flags);
  pick_value(node, tile, tile.flags, *node.b, *node.c);
  take_failures(node, tile, *node.a);
}

void coalesce_loop(Node& node, Tile& tile) {
  node.value = node.a->value;
  if (node.value.status == nullptr) return;
  vectorised<find_nulls<false>>(node.value.status, tile.rows, tile.flags);
  pick_value(node, tile, tile.flags, *node.a, *node.b);
}

void is_null_loop(Node& node, Tile& tile) {
  vectorised<find_nulls<true>>(status_of(*node.a), tile.rows, node.buffer<std::uint8_t>());
  node.value = {.data = node.data_buffer};
  take_failures(node, tile, *node.a);
}

void pair_loop(Node& node, Tile& tile) {
  node.value = {.data = all_present.data()};
  take_failures(node, tile, *node.b);
  take_failures(node, tile, *node.a);
}

void or_null_loop(Node& node, Tile& tile) {
  node.value = node.a->value;
  if (node.value.status == nullptr) return;
  std::transform(node.value.status, node.value.status + tile.rows, node.status_buffer,
                 [](Status status) { return std::min(status, null); });
  node.value.status = node.status_buffer;
}

void ensure_loop(Node& node, Tile& tile) {
  node.value = node.a->value;
  vectorised<find_true>(tile.values<std::uint8_t>(*node.b), status_of(*node.b), tile.rows,
                        tile.flags);
  if (count_flags(tile.flags, tile.rows) == tile.rows) return;
  const Status* const own = status_of(*node.a);
  const Status* const condition = status_of(*node.b);
  for (std::size_t i = 0; i < tile.rows; ++i) {
    Status status = own[i] == present && tile.flags[i] == 0 ? node.failure : own[i];
    if (own[i] < first_failure && condition[i] >= first_failure) status = condition[i];
    node.status_buffer[i] = status;
  }
  node.value.status = node.status_buffer;
}

}  // namespace safe_sycl::host
