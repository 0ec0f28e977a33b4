// Cuts each float of a tile into two integers, which count units of two fixed powers of two. The
// ledger can then add them up with no rounding at all.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "../../interpreter/tile.hpp"
#include "float_adder.hpp"
#include "ledger.hpp"

namespace safe_sycl::host {

class FloatCutter {
 public:
  // Enters the values in the ledger. If they do not all fit the two integers exactly, it enters
  // zeros and returns false.
  template <class T>
  bool enter(const T* values, std::size_t rows, Ledger& ledger, Accumulator& owner) {
    std::int64_t* const high = ledger.room(rows);
    std::int64_t* const low = ledger.room(rows);
    const auto attempt = [&] { return vectorised<cut<T>>(values, rows, top_, high, low); };
    const bool exact = attempt() || (raise_top(values, rows) && attempt());
    if (!exact) {
      std::fill_n(high, rows, 0);
      std::fill_n(low, rows, 0);
    }
    ledger.enter(owner, high, bits, top_ - bits);
    ledger.enter(owner, low, bits, top_ - 2 * bits);
    return exact;
  }

 private:
  static constexpr int bits = Ledger::most_bits;
  // Within these powers of two, neither a unit nor a sum can leave the range of normal doubles.
  static constexpr int farthest_top = 900;

  // Adding this double to a far smaller one rounds that to whole units of 2^exponent, and leaves
  // their number in the low bits.
  static std::uint64_t rounder_for(int exponent) {
    constexpr int fraction = fraction_bits<double>;
    return (2 * static_cast<std::uint64_t>(exponent + fraction + exponent_bias<double>) + 1)
           << (fraction - 1);
  }

  template <class T>
  static bool cut(const T* values, std::size_t rows, int top, std::int64_t* __restrict high,
                  std::int64_t* __restrict low) {
    const std::uint64_t coarse = rounder_for(top - bits);
    const std::uint64_t fine = rounder_for(top - 2 * bits);
    std::uint64_t sizes = 0;
    std::uint64_t left = 0;
    for (std::size_t i = 0; i < rows; ++i) {
      const double x = values[i];
      const double first = x + std::bit_cast<double>(coarse);
      const double rest = x - (first - std::bit_cast<double>(coarse));
      const double second = rest + std::bit_cast<double>(fine);
      const std::uint64_t units = std::bit_cast<std::uint64_t>(first) - coarse;
      high[i] = static_cast<std::int64_t>(units);
      low[i] = static_cast<std::int64_t>(std::bit_cast<std::uint64_t>(second) - fine);
      sizes |= units + (std::uint64_t{1} << bits);
      left |= std::bit_cast<std::uint64_t>(rest - (second - std::bit_cast<double>(fine)));
    }
    return sizes >> (bits + 1) == 0 && left << 1 == 0;
  }

  // The top never falls, because each change makes the ledger settle. False if it stays.
  template <class T>
  bool raise_top(const T* values, std::size_t rows) {
    const auto largest = std::bit_cast<T>(vectorised<largest_magnitude<T>>(values, rows));
    if (!is_finite(largest) || largest == 0) return false;
    const int exponent = std::ilogb(largest);
    if (exponent + 1 < top_ || exponent > farthest_top) return false;
    top_ = exponent + 4;
    return true;
  }

  int top_ = -farthest_top;  // every magnitude so far is below 2^top_
};

}  // namespace safe_sycl::host
