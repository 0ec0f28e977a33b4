// Puts a harmless value in the rows that do not count, so that a loop can take them all.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tile.hpp"

namespace safe_sycl::host {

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
