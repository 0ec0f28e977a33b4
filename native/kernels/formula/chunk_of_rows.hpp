// What every step works on: one work-item's chunk of neighbouring rows, and its values in them.
#pragma once

#include <array>
#include <cstdint>

#include "../../engine/steps.hpp"
#include "../memory.hpp"
#include "group_totals.hpp"
#include "key_index.hpp"

namespace safe_numbers::builtin {

inline constexpr unsigned rows_in_chunk = rows_in_chunk_for(on_nvidia);
inline constexpr std::uint32_t all_rows = (1U << rows_in_chunk) - 1;

// The loop is unrolled, so that arrays with an element for each row stay in registers.
template <class Visit>
SAFE_NUMBERS_INLINE void each_row(Visit visit) {
#pragma unroll
  for (unsigned r = 0; r < rows_in_chunk; ++r) [[clang::always_inline]]
    visit(r);
}

// A set of rows is a mask, with bit r for row r.
template <class Test>
SAFE_NUMBERS_INLINE std::uint32_t rows_where(Test test) {
  std::uint32_t rows = 0;
  each_row([&](unsigned r) { [[clang::always_inline]] rows |= test(r) ? 1U << r : 0U; });
  return rows;
}

template <class Test>
SAFE_NUMBERS_INLINE bool in_any_row(Test test) {
  bool any = false;
  each_row([&](unsigned r) { [[clang::always_inline]] any |= test(r); });
  return any;
}

constexpr bool has_row(std::uint32_t rows, unsigned r) { return (rows >> r & 1) != 0; }

// A row that has failed counts as failed whether or not it is null too. The bits of either may be
// anything, so a step must be safe for any.
struct Value {
  std::array<any_value, rows_in_chunk> rows;
  std::uint32_t nulls;
  std::uint32_t failed;

  [[nodiscard]] SAFE_NUMBERS_INLINE std::uint32_t present() const {
    return all_rows & ~(nulls | failed);
  }
  // The rows in which a condition is true.
  [[nodiscard]] SAFE_NUMBERS_INLINE std::uint32_t holds() const {
    return present() & rows_where([&](unsigned r) { return (rows[r].low & 0xff) != 0; });
  }
  // A null row cannot fail.
  SAFE_NUMBERS_INLINE void fail(std::uint32_t where) { failed |= where & ~nulls; }
  SAFE_NUMBERS_INLINE void inherit(const Value& other) {
    nulls |= other.nulls;
    failed |= other.failed;
  }
};

SAFE_NUMBERS_INLINE Value condition(std::uint32_t holds, std::uint32_t nulls,
                                    std::uint32_t failed) {
  Value made{{}, nulls, failed};
  each_row([&](unsigned r) { made.rows[r] = holds >> r & 1; });
  return made;
}

// What the sinks change.
struct Chunk {
  std::uint32_t kept;
  std::uint32_t index;  // among the chunks of the piece
  std::uint32_t failed;
  // The index had no number for a key, so the chunk must be taken again by a later launch.
  std::uint32_t stopped;
  std::array<std::uint32_t, rows_in_chunk> group;
  // Where in the work-group's table each row adds, and the kept rows whose groups are not there.
  std::array<std::uint32_t, rows_in_chunk> place;
  std::uint32_t far;
  std::uint32_t padding;

  [[nodiscard]] SAFE_NUMBERS_INLINE std::uint32_t row(unsigned r) const {
    return index * rows_in_chunk + r;
  }
};

// What stays the same for a work-item's whole launch.
struct Launch {
  std::uint32_t rows;
  std::uint32_t last_chunk;
  std::uint32_t item;
  std::uint32_t items;
  KeyIndex index;
  GroupTotals totals;
};

// The arguments of a step's function. Operands that it does not take hold anything.
struct Given {
  const Step& step;
  const Launch& launch;
  Chunk& chunk;
  const Value& a;
  const Value& b;
  const Value& c;
};

}  // namespace safe_numbers::builtin
