// The accumulators that are faster or smaller than adding one row at a time to a list of states.
#pragma once

#include <memory>

#include "../../interpreter/neutral.hpp"
#include "accumulator.hpp"

namespace safe_sycl::host {

// A count is of the rows in which the operands are present, or of `all_rows`.
std::unique_ptr<Accumulator> make_count(bool all_rows);
std::unique_ptr<Accumulator> make_integer_sum();
std::unique_ptr<Accumulator> make_grouped_float_sum();
std::unique_ptr<Accumulator> make_extreme(Type type, bool greatest, bool grouped);

// These take no keys.
std::unique_ptr<Accumulator> make_integer_dot();
std::unique_ptr<Accumulator> make_float_sum();
std::unique_ptr<Accumulator> make_float_dot();

// Calls visit(row) for each row. If the groups are too many for the cache, it asks for the state of
// each row's group some rows ahead.
template <class State, class Visit>
SAFE_NUMBERS_INLINE void for_each_row(const State* states, Groups groups, std::size_t rows,
                                      Visit visit) {
  constexpr std::size_t ahead = 32;
  constexpr std::size_t most_cached_bytes = std::size_t{1} << 19;
  std::size_t i = 0;
  for (; groups.size * sizeof(State) > most_cached_bytes && i + ahead < rows; ++i) {
    __builtin_prefetch(states + groups.ids[i + ahead]);
    visit(i);
  }
#pragma GCC unroll 4
  for (; i < rows; ++i) visit(i);
}

}  // namespace safe_sycl::host
