// The exact sum of a tile of integers, or of their products. A tile is short, so digits of a
// quarter or half of an accumulator's width can be added up with no carry.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../engine/wide_integers.hpp"
#include "../../interpreter/tile.hpp"

namespace safe_sycl::host {

// `term(i)` is an integer of up to 64 bits.
template <class Term>
SAFE_NUMBERS_INLINE raw::i128 add_terms(std::size_t rows, Term term) {
  using T = decltype(term(0));
  static_assert(most_tile_rows <= 1 << 15);
  if constexpr (sizeof(T) < 8) {
    std::conditional_t<sizeof(T) < 4, std::int32_t, std::int64_t> total = 0;
    for (std::size_t i = 0; i < rows; ++i) total += term(i);
    return total;
  } else {
    // The sum of the upper halves is exact. Taking it from the wrapping sum of the whole terms
    // leaves the exact sum of the lower halves.
    // Flipping the sign bit makes the terms unsigned, which AVX2 can shift.
    constexpr auto bias = static_cast<std::uint64_t>(min_of<T>);
    std::uint64_t wrapped = 0;
    std::uint64_t upper = 0;
    for (std::size_t i = 0; i < rows; ++i) {
      const std::uint64_t x = static_cast<std::uint64_t>(term(i)) ^ bias;
      wrapped += x;
      upper += x >> 32;
    }
    return (raw::i128{upper} << 32) + (wrapped - (upper << 32)) - raw::i128{bias} * rows;
  }
}

// Adds two-limb values in three limbs, which a compiler turns into a chain of carries.
struct Carrying {
  __uint128_t low = 0;
  std::uint64_t carries = 0;

  SAFE_NUMBERS_INLINE void add(__uint128_t term) {
    low += term;
    carries += low < term ? 1 : 0;
  }
  [[nodiscard]] SAFE_NUMBERS_INLINE raw::i256 value() const {
    return {carries, {static_cast<std::uint64_t>(low >> 64), static_cast<std::uint64_t>(low)}};
  }
};

template <class T>
raw::i256 sum_of(const T* values, std::size_t rows) {
  if constexpr (is_wide<T>) {
    constexpr auto bias = raw::u128{min_of<T>};
    Carrying total;
    for (std::size_t i = 0; i < rows; ++i) {
      prefetch_beyond(values + i);
      total.add(static_cast<__uint128_t>(values[i].upper() ^ bias.upper()) << 64 | values[i].low);
    }
    return total.value() - (is_signed<T> ? raw::i256{rows} << 127 : raw::i256{0});
  } else {
    return raw::i256{add_terms(rows, [&](std::size_t i) { return values[i]; })};
  }
}

template <class T>
raw::i512 dot_of(const T* a, const T* b, std::size_t rows) {
  if constexpr (sizeof(T) < 8) {
    return resized<raw::i512>(
        add_terms(rows, [&](std::size_t i) { return multiply_whole(a[i], b[i]); }));
  } else if constexpr (sizeof(T) == 8) {
    using Whole = std::conditional_t<is_signed<T>, __int128_t, __uint128_t>;
    constexpr __uint128_t bias = is_signed<T> ? __uint128_t{1} << 127 : 0;
    Carrying total;
    const auto add = [&](std::size_t i) {
      total.add(static_cast<__uint128_t>(static_cast<Whole>(a[i]) * b[i]) ^ bias);
    };
    std::size_t i = 0;
    for (; i + 8 <= rows; i += 8) {
      prefetch_beyond(a + i, b + i);
#pragma GCC unroll 8
      for (std::size_t k = 0; k < 8; ++k) add(i + k);
    }
    for (; i < rows; ++i) add(i);
    return raw::i512{total.value() - (is_signed<T> ? raw::i256{rows} << 127 : raw::i256{0})};
  } else {
    // The operands are read as unsigned, and the products of their limbs are added up by weight. A
    // negative operand is then 2^128 too large, so `excess` takes off 2^128 times the other one.
    Carrying low;
    Carrying middle;
    Carrying high;
    Carrying excess;
    for (std::size_t i = 0; i < rows; ++i) {
      prefetch_beyond(a + i, b + i);
      const T x = a[i];
      const T y = b[i];
      low.add(static_cast<__uint128_t>(x.low) * y.low);
      middle.add(static_cast<__uint128_t>(x.low) * y.upper());
      middle.add(static_cast<__uint128_t>(x.upper()) * y.low);
      high.add(static_cast<__uint128_t>(x.upper()) * y.upper());
      if constexpr (is_signed<T>) {
        const std::uint64_t x_sign = 0 - (x.upper() >> 63);
        const std::uint64_t y_sign = 0 - (y.upper() >> 63);
        excess.add(static_cast<__uint128_t>(y.upper() & x_sign) << 64 | (y.low & x_sign));
        excess.add(static_cast<__uint128_t>(x.upper() & y_sign) << 64 | (x.low & y_sign));
        high.carries -= x_sign & y_sign;
      }
    }
    return raw::i512{low.value()} + (raw::i512{middle.value()} << 64) +
           (raw::i512{high.value() - excess.value()} << 128);
  }
}

}  // namespace safe_sycl::host
