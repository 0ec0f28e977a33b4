#include "float_adder.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "../../interpreter/tile.hpp"

namespace safe_sycl::host {
namespace {

constexpr std::size_t lanes = 16;
constexpr std::size_t most_bins = 4;
// How many bits a bin lies above the values that it takes. A lane adds at most 2^8 values to a bin,
// and two more bits keep the bin within its power of two, whichever way it moves.
constexpr int headroom = 10;
static_assert(most_tile_rows / lanes <= 1 << (headroom - 2));
constexpr int fraction = fraction_bits<double>;
constexpr int least_exponent = 1 - exponent_bias<double>;

constexpr int exponent_of_bin(int top, std::size_t bin) {
  return std::max(top + headroom - static_cast<int>(bin) * (fraction - headroom), least_exponent);
}

// The bits of 1.5 * 2^exponent.
constexpr std::uint64_t middle_of(int exponent) {
  return (2 * static_cast<std::uint64_t>(exponent + exponent_bias<double>) + 1) << (fraction - 1);
}

struct Binned {
  std::array<std::int64_t, most_bins> units;
  bool exact;
};

// `rows` is a multiple of the lanes.
template <class T, std::size_t Bins>
Binned fill_bins(const T* values, std::size_t rows, int top) {
  std::array<std::array<double, lanes>, Bins> bins;
  for (std::size_t bin = 0; bin < Bins; ++bin) {
    bins[bin].fill(std::bit_cast<double>(middle_of(exponent_of_bin(top, bin))));
  }
  const std::uint64_t middle = middle_of(exponent_of_bin(top, 0));
  std::array<std::uint64_t, lanes> moved{};
  std::array<std::uint64_t, lanes> left{};
  for (std::size_t row = 0; row < rows; row += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      double rest = values[row + lane];
#pragma GCC unroll 4
      for (std::size_t bin = 0; bin < Bins; ++bin) {
        const double before = bins[bin][lane];
        bins[bin][lane] = before + rest;
        rest -= bins[bin][lane] - before;
      }
      moved[lane] |= std::bit_cast<std::uint64_t>(bins[0][lane]) ^ middle;
      left[lane] |= std::bit_cast<std::uint64_t>(rest);
    }
  }
  Binned binned{};
  std::uint64_t faults = 0;
  for (std::size_t lane = 0; lane < lanes; ++lane)
    faults |= moved[lane] >> fraction | left[lane] << 1;
  for (std::size_t bin = 0; bin < Bins; ++bin) {
    std::uint64_t units = 0 - lanes * middle_of(exponent_of_bin(top, bin));
    for (const double sum : bins[bin]) units += std::bit_cast<std::uint64_t>(sum);
    binned.units[bin] = static_cast<std::int64_t>(units);
  }
  binned.exact = faults == 0;
  return binned;
}

}  // namespace

template <class T>
bool FloatAdder::add_in_bins(const T* values, std::size_t rows, ExactFloat& total) {
  constexpr std::array loops{vectorised<fill_bins<T, 1>>, vectorised<fill_bins<T, 2>>,
                             vectorised<fill_bins<T, 3>>, vectorised<fill_bins<T, most_bins>>};
  const auto attempt = [&] {
    const Binned binned = loops.at(bins_ - 1)(values, rows, top_);
    for (std::size_t bin = 0; binned.exact && bin < bins_; ++bin) {
      total.add(binned.units.at(bin), exponent_of_bin(top_, bin) - fraction);
    }
    return binned.exact;
  };
  // Now and then, see whether fewer bins will do again.
  if (++passes_ % 64 == 0 && bins_ > 1) --bins_;
  if (attempt()) return true;

  const auto largest = std::bit_cast<T>(vectorised<largest_magnitude<T>>(values, rows));
  if (!is_finite(largest)) return false;
  int top = 0;
  std::frexp(largest, &top);
  if (top + headroom > exponent_bias<double>) return false;
  if (std::exchange(top_, top) != top && attempt()) return true;
  while (bins_ < most_bins) {
    ++bins_;
    if (attempt()) return true;
  }
  return false;
}

template <class T>
bool FloatAdder::add(const T* values, std::size_t rows, ExactFloat& total) {
  const std::size_t whole = rows / lanes * lanes;
  for (std::size_t i = whole != 0 && add_in_bins(values, whole, total) ? whole : 0; i < rows; ++i) {
    const T value = values[i];
    if (!is_finite(value)) return false;
    total.add(value);
  }
  return true;
}

template bool FloatAdder::add(const float*, std::size_t, ExactFloat&);
template bool FloatAdder::add(const double*, std::size_t, ExactFloat&);

}  // namespace safe_sycl::host
