// Adds floats to an exact sum at nearly the speed of a plain one.
//
// A double that stays within one power of two rounds what is added to it to a fixed unit, and both
// the part that it took and the part that it left are then exact. So each vector lane keeps a few
// such bins, each taking what the one above left. The pass has no error at all if no bin leaves its
// power of two and the last leaves nothing, which it checks. Otherwise the rows are added again,
// with other or more bins, and in the end one by one.
#pragma once

#include <algorithm>
#include <cstddef>

#include "../../../engine/totals/exact_float.hpp"

namespace safe_sycl::host {

// The bits of the largest magnitude, where a NaN is larger than any number.
template <class T>
engine::unsigned_t<T> largest_magnitude(const T* values, std::size_t rows) {
  engine::unsigned_t<T> largest = 0;
  for (std::size_t i = 0; i < rows; ++i)
    largest = std::max(largest, engine::magnitude_bits(values[i]));
  return largest;
}

class FloatAdder {
 public:
  // False if a value is not finite.
  template <class T>
  bool add(const T* values, std::size_t rows, engine::ExactFloat& total);

 private:
  template <class T>
  bool add_in_bins(const T* values, std::size_t rows, engine::ExactFloat& total);

  // The settings that served the last tile, which the next one tries first: every magnitude is
  // below 2^top_, and this many bins hold all their bits.
  int top_ = 0;
  std::size_t bins_ = 1;
  unsigned passes_ = 0;
};

}  // namespace safe_sycl::host
