#include "divide.hpp"

#include <array>
#include <bit>

namespace safe_sycl::host {
namespace {

// The estimate is rounded up to five times, and must still be within a half of the quotient.
constexpr int most_quotient_bits = 49;

// Adding this to a smaller double leaves the nearest integer in the low bits.
constexpr double integer_shift = 0x1p52;

// In two halves, because AVX2 cannot convert a 64-bit integer.
SAFE_NUMBERS_INLINE double to_double(std::uint64_t x) {
  constexpr double high_shift = 0x1p84;
  const auto high = std::bit_cast<double>(upper_half(x) | std::bit_cast<std::uint64_t>(high_shift));
  const auto low =
      std::bit_cast<double>(lower_half(x) | std::bit_cast<std::uint64_t>(integer_shift));
  return high - (high_shift + integer_shift) + low;
}

struct Seen {
  std::uint64_t estimates;
  std::uint64_t rests;
};

template <rounding Mode, bool Uniform>
Seen divide_rows(const std::int64_t* a, const std::int64_t* b, const std::int64_t* c,
                 std::size_t rows, std::int64_t* __restrict result) {
  const std::int64_t first_b = b[0];
  const std::int64_t first_c = c[0];
  std::uint64_t estimates = 0;
  std::uint64_t rests = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const std::int64_t factor = Uniform ? first_b : b[i];
    const std::int64_t divisor = Uniform ? first_c : c[i];
    const std::uint64_t x = magnitude(a[i]);
    const std::uint64_t y = magnitude(factor);
    const std::uint64_t unit = magnitude(divisor);
    const double estimate = to_double(x) * (to_double(y) / to_double(unit));
    std::uint64_t whole = std::bit_cast<std::uint64_t>(estimate + integer_shift) -
                          std::bit_cast<std::uint64_t>(integer_shift);
    estimates |= whole;
    // The true remainder is smaller than the divisor, so it survives products that wrap.
    std::uint64_t rest = x * y - whole * unit;
    const auto too_high = static_cast<std::uint64_t>(static_cast<std::int64_t>(rest) >> 63);
    whole += too_high;
    rest += unit & too_high;
    rests |= rest;
    const bool negative = (a[i] ^ factor ^ divisor) < 0;
    whole += rules::rounds_away(Mode, negative, whole, rest, unit) ? 1U : 0U;
    result[i] = static_cast<std::int64_t>(negative ? 0 - whole : whole);
  }
  return {estimates, rests};
}

template <bool Uniform>
constexpr std::array by_mode{
    vectorised<divide_rows<rounding::toward_zero, Uniform>>,
    vectorised<divide_rows<rounding::floor, Uniform>>,
    vectorised<divide_rows<rounding::ceiling, Uniform>>,
    vectorised<divide_rows<rounding::half_away_from_zero, Uniform>>,
    vectorised<divide_rows<rounding::half_to_even, Uniform>>,
};

}  // namespace

std::optional<Quotients> divide_small(const Division& division, std::size_t rows,
                                      std::int64_t* result) {
  const auto& loops = division.uniform ? by_mode<true> : by_mode<false>;
  const Seen seen = loops.at(static_cast<std::size_t>(division.mode))(division.a, division.b,
                                                                      division.c, rows, result);
  const auto bits = static_cast<int>(std::bit_width(seen.estimates));
  if (bits > most_quotient_bits) return std::nullopt;
  return Quotients{bits, seen.rests == 0};
}

}  // namespace safe_sycl::host
