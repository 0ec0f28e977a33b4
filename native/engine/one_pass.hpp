// What the host tells the kernel that runs a formula in one pass. It is a machine with one
// register, on 64-bit values. The host assumes a range for each column, which the kernel verifies
// as it loads, and proves from those that nothing can overflow. Where it cannot, it adds a test.
#pragma once

#include <cstdint>

#include "operations.hpp"

namespace safe_sycl::engine::one_pass {

// Work-items take a tile's rows in turn, so that each load of a team is contiguous.
inline constexpr unsigned rows_in_item = 8;
inline constexpr unsigned items_in_team = 32;
inline constexpr unsigned rows_in_tile = rows_in_item * items_in_team;

// No value is further from zero than 2 to this power, so a work-item can add up its rows.
inline constexpr int most_bits = 59;

// Where an operand comes from. Before these come the numbers of the element types, for a column.
enum class From : std::uint8_t { constant = 16, saved, register_ };

// With `x` for the operand. A failed test ends the pass, and counts only in rows that are kept.
enum class Do : std::uint8_t {
  take,
  add,
  subtract,
  subtract_from,
  multiply,
  less,
  greater,
  equal,
  least,
  greatest,
  // The register over `x`, with the rounding `mode`. It tests for zero, and with `exact` for a
  // rest.
  divide,
  remainder,
  // Element `x` of the table at `target`, of the type `mode`. It tests that `x` is below `limit`.
  look_up,

  // These leave the register alone. Other actions verify that a column is within the action's
  // range, but the first three do not.
  keep,  // the rows where `x` is in the range
  test,  // that `x` is in the range
  // The group becomes group * (limit + 1) + x - target. It tests that the digit is at most `limit`.
  key,
  store,  // to the column at `target`, of the type `mode`
  // To the total whose first word is `target`. A sum is number `limit` in the work-group's own
  // table.
  count,
  sum,
  min,
  max,
};

constexpr bool is_column(From from) {
  return from != From::constant && from != From::saved && from != From::register_;
}

constexpr bool routes_rows(Do what) {
  return what == Do::keep || what == Do::test || what == Do::key || what == Do::store;
}

constexpr bool adds_to_total(Do what) {
  return what == Do::count || what == Do::sum || what == Do::min || what == Do::max;
}

inline constexpr std::uint8_t exact = 0xff;
inline constexpr std::uint8_t unsaved = 0xff;
// A sum with this `mode` stands in for the count of rows, in telling which groups exist. A term
// that is not positive could leave it zero, and so sets the count to 1.
inline constexpr std::uint8_t marks_groups = 1;
// A sum has this many digits, as Partial::integer_sum.
inline constexpr std::uint64_t words_in_sum = 3;

struct alignas(16) Action {
  Do what;
  From from;
  std::uint8_t mode = 0;
  std::uint8_t save = unsaved;  // where in local memory the register is saved afterwards
  std::uint64_t operand = 0;    // a column's address, a constant, or where it was saved
  // The range: `x - low` is at most `span`, both unsigned.
  std::int64_t low = 0;
  std::uint64_t span = 0;
  std::uint64_t target = 0;
  std::uint64_t limit = 0;
};

// A column whose range is wanted.
struct Sampled {
  std::uint64_t address;
  std::uint64_t length;
  Type type;
};

}  // namespace safe_sycl::engine::one_pass
