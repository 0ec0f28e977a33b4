// The accumulators that are faster or smaller than adding one row at a time to a list of states,
// and what they share.
#pragma once

#include <memory>

#include "accumulator.hpp"

namespace safe_sycl::host {

// A count is of the rows in which the operands are present, or of `all_rows`.
std::unique_ptr<Accumulator> make_count(bool all_rows);
std::unique_ptr<Accumulator> make_integer_sum();
std::unique_ptr<Accumulator> make_grouped_float_sum();

// These take no keys.
std::unique_ptr<Accumulator> make_integer_dot();
std::unique_ptr<Accumulator> make_float_sum();
std::unique_ptr<Accumulator> make_float_dot();
std::unique_ptr<Accumulator> make_extreme(Type type, bool greatest);

template <class T>
void replace_rows(const T* values, const std::uint8_t* counted, T neutral, std::size_t rows,
                  T* __restrict result) {
  for (std::size_t i = 0; i < rows; ++i) {
    const T x = values[i];
    result[i] = counted[i] != 0 ? x : neutral;
  }
}

// The values, with `neutral` in each row that is not counted. `counted` may be null, for all.
template <class T>
const T* or_neutral(const T* values, const std::uint8_t* counted, T neutral, const Tile& tile,
                    std::size_t scratch = 0) {
  if (counted == nullptr) return values;
  vectorised<replace_rows<T>>(values, counted, neutral, tile.rows, tile.spare<T>(scratch));
  return tile.spare<T>(scratch);
}

}  // namespace safe_sycl::host
