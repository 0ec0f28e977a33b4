// A tile is a run of rows short enough that all its values stay in the first-level cache. Each
// instruction is a loop over the tile, and leaves its value in a node of its own.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "../../engine/program.hpp"
#include "../../engine/status.hpp"
#include "../system/prefetcher.hpp"
#include "../system/vectors.hpp"
#include "read_ahead.hpp"

namespace safe_sycl::host {

using namespace engine;

inline constexpr std::size_t most_tile_rows = 4096;
// Values of up to this many bits can be added, or negated, in 64 without overflow.
inline constexpr int small_bits = 62;

// What an instruction made for this tile. An integer may be held at its own type, as i64, or both,
// and each form is made from the other when it is first wanted.
struct Value {
  static constexpr int unknown = -1;

  const void* data = nullptr;
  const std::int64_t* small = nullptr;
  const Status* status = nullptr;  // null if every row is present
  int bits = unknown;              // no magnitude in `small` is above 2^bits
  bool measured = false;           // `bits` was found by looking, so it cannot be improved
  bool too_wide = false;           // some value does not fit i64
};

class Tile;
class Running;
struct Node;
struct RuleLoops;

using TileLoop = void (*)(Node& node, Tile& tile);

struct Node {
  const Instruction* instruction = nullptr;
  TileLoop run = nullptr;
  Node* a = nullptr;
  Node* b = nullptr;
  Node* c = nullptr;
  Value value;
  // Where this node may keep the parts of `value`, which can also point into an input or an
  // operand.
  std::byte* data_buffer = nullptr;
  std::int64_t* small_buffer = nullptr;
  Status* status_buffer = nullptr;
  Status failure = first_failure;  // the status of a row in which this instruction fails
  bool constant = false;           // its value is made once, for tiles of any length
  const RuleLoops* loops = nullptr;
  Running* running = nullptr;

  [[nodiscard]] Type type() const { return instruction->type; }

  template <class T>
  [[nodiscard]] T* buffer() const {
    return reinterpret_cast<T*>(data_buffer);
  }
};

// An input of the current segment. `data` is null for a validity that was left out.
struct Column {
  const std::byte* data;
  std::uint64_t start;
  std::uint64_t length;

  // The data need not be aligned.
  template <class T>
  [[nodiscard]] T element(std::uint64_t index) const {
    T value;
    std::memcpy(&value, data + (start + index) * sizeof(T), sizeof value);
    return value;
  }
};

// Where a row is.
struct Place {
  std::uint64_t in_job;
  std::uint64_t in_segment;

  Place operator+(std::uint64_t rows) const { return {in_job + rows, in_segment + rows}; }
};

// How far a row lies beyond the first of its block.
using Pick = std::uint16_t;

// A failure that has reached a sink.
struct Raised {
  std::size_t row;
  Status status;
  Status sink;
};

class Tile {
 public:
  static constexpr std::size_t scratch_bytes = 16;

  std::size_t capacity = 0;
  std::size_t rows = 0;
  std::uint64_t first = 0;   // its first row, among all those of the job
  std::uint64_t offset = 0;  // the same, within its segment
  // If set, the tile's rows do not lie together, but each so far beyond `first`.
  const Pick* picks = nullptr;
  std::uint64_t written = 0;    // where in the outputs its first kept row goes
  std::uint64_t bits_lead = 0;  // how much further on it goes in a bitmap
  std::uint64_t first_row_number = 0;
  const Program* program = nullptr;
  std::vector<Node> nodes;
  std::span<const Column> inputs;
  std::span<std::byte* const> outputs;

  // 1 for each row that no filter or failure has removed, or null if that is all of them.
  const std::uint8_t* kept = nullptr;
  std::size_t kept_rows = 0;
  std::vector<Raised> raised;

  ReadAhead ahead;

  // Working space, which any instruction may overwrite.
  std::array<std::byte*, 3> scratch{};
  std::uint8_t* flags = nullptr;
  std::uint8_t* kept_buffer = nullptr;

  // Makes this a new tile, in which every row is kept.
  void start(Place place, std::size_t count, const Pick* picked = nullptr) {
    first = place.in_job;
    offset = place.in_segment;
    picks = picked;
    rows = kept_rows = count;
    kept = nullptr;
    raised.clear();
  }
  // How far a row of the tile lies beyond `first`.
  [[nodiscard]] std::size_t distance_of(std::size_t row) const {
    return picks != nullptr ? picks[row] : row;
  }

  [[nodiscard]] const Column& input(std::int64_t index) const {
    return inputs[static_cast<std::size_t>(index)];
  }
  [[nodiscard]] std::byte* output(std::int64_t index) const {
    return outputs[static_cast<std::size_t>(index)];
  }
  [[nodiscard]] Node& node(std::int64_t value) { return nodes[static_cast<std::size_t>(value)]; }

  template <class T>
  [[nodiscard]] T* spare(std::size_t which) const {
    return reinterpret_cast<T*>(scratch.at(which));
  }

  // The values at their own type.
  const void* data(Node& of) const { return of.value.data != nullptr ? of.value.data : widen(of); }
  template <class T>
  const T* values(Node& of) const {
    return static_cast<const T*>(data(of));
  }

  // The values of an integer as i64, or null if one of them does not fit.
  const std::int64_t* small(Node& of) const {
    return of.value.small != nullptr || of.value.too_wide ? of.value.small : narrow(of);
  }

  // How many bits the magnitudes of a value need, which small() must have given. bits() may return
  // an upper bound that is already known, and measure() looks at the rows.
  int bits(Node& of) const { return of.value.bits != Value::unknown ? of.value.bits : measure(of); }
  int measure(Node& of) const;

  // The status that each row takes from the node's operands: the first failure among them, or else
  // null if any is null. The pointer itself is null if all rows are present.
  const Status* inherited(Node& by) const {
    const Status* status = by.a->value.status;
    if (by.b != nullptr && by.b->value.status != nullptr)
      status = merge(by, status, by.b->value.status);
    if (by.c != nullptr && by.c->value.status != nullptr)
      status = merge(by, status, by.c->value.status);
    return status;
  }

  // Gives `status` to each row that is present and has a bit of `which` set in `flags`.
  void mark(Node& in, std::uint8_t which, Status status) const;

  // Removes the kept rows whose `status` is a failure, and remembers why.
  void raise(const Node& sink, const Status* status) {
    if (status != nullptr) raise_any(sink, status);
  }
  // Keeps only rows whose condition is true.
  void keep(const std::uint8_t* condition, const Status* status);

  // 1 for each kept row that is present, in `flags`, or null if every row is both.
  const std::uint8_t* counted(const Status* status) const;

 private:
  const void* widen(Node& of) const;
  const std::int64_t* narrow(Node& of) const;
  const Status* merge(Node& into, const Status* earlier, const Status* later) const;
  void raise_any(const Node& sink, const Status* status);
  [[nodiscard]] std::size_t rows_of(const Node& of) const { return of.constant ? capacity : rows; }
};

// The positions at which a bit of x differs from the bit below it. bits_from() takes the OR of this
// over some values, and gives the number of bits that the largest magnitude among them needs.
SAFE_NUMBERS_INLINE std::uint64_t sign_changes(std::int64_t x) {
  return static_cast<std::uint64_t>(x) ^ static_cast<std::uint64_t>(x) << 1;
}

inline int bits_from(std::uint64_t changes) {
  return static_cast<int>(std::bit_width(changes >> 1));
}

std::size_t count_flags(const std::uint8_t* flags, std::size_t rows);

// Calls visit(T{}) with an unsigned type of that size, for work that only moves values.
template <class Visit>
auto with_size(std::size_t bytes, Visit visit) {
  if (bytes == 1) return visit(raw::u8{});
  if (bytes == 2) return visit(raw::u16{});
  if (bytes == 4) return visit(raw::u32{});
  if (bytes == 8) return visit(raw::u64{});
  return visit(raw::u128{});
}

}  // namespace safe_sycl::host
