#include "divide.hpp"

#include <array>
#include <bit>
#include <cmath>

namespace safe_sycl::host {
namespace {

// The estimate of a quotient goes through as many as five roundings. Up to this size, it is still
// within a half of the true quotient.
constexpr int most_quotient_bits = 49;

// Adding this to a smaller double leaves the nearest integer in the low bits.
constexpr double integer_shift = 0x1p52;

// Converts the two halves apart, because AVX2 cannot convert a 64-bit integer.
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

// As integer_shift, for values of either sign that are within short_bits.
constexpr double signed_shift = 1.5 * integer_shift;
constexpr auto signed_shift_bits = std::bit_cast<std::uint64_t>(signed_shift);

SAFE_NUMBERS_INLINE double exactly(std::int64_t x) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(x) + signed_shift_bits) - signed_shift;
}

SAFE_NUMBERS_INLINE std::int64_t unshifted(double shifted) {
  return static_cast<std::int64_t>(std::bit_cast<std::uint64_t>(shifted) - signed_shift_bits);
}

// For a product and a divisor within short_bits, which are exact as doubles and need no correction.
// Their true quotient is either a multiple of a half, or so far from one that the rounded quotient
// lies on the same side of it.
template <rounding Mode, bool Uniform>
Seen divide_short_rows(const std::int64_t* a, const std::int64_t* b, const std::int64_t* c,
                       std::size_t rows, std::int64_t* __restrict result) {
  const double first_b = exactly(b[0]);
  const double first_c = exactly(c[0]);
  std::uint64_t changes = 0;
  std::uint64_t rests = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const double quotient =
        exactly(a[i]) * (Uniform ? first_b : exactly(b[i])) / (Uniform ? first_c : exactly(c[i]));
    double shifted = quotient + signed_shift;
    const double rest = quotient - (shifted - signed_shift);
    const double outward = std::copysign(1.0, quotient);
    if constexpr (Mode == rounding::floor) shifted -= rest < 0 ? 1 : 0;
    if constexpr (Mode == rounding::ceiling) shifted += rest > 0 ? 1 : 0;
    if constexpr (Mode == rounding::toward_zero) shifted -= rest * outward < 0 ? outward : 0;
    if constexpr (Mode == rounding::half_away_from_zero)
      shifted += rest * outward == 0.5 ? outward : 0;
    if constexpr (Mode == rounding::away_from_zero) shifted += rest * outward > 0 ? outward : 0;
    if constexpr (Mode == rounding::half_toward_zero)
      shifted -= rest * outward == -0.5 ? outward : 0;
    result[i] = unshifted(shifted);
    changes |= sign_changes(result[i]);
    rests |= std::bit_cast<std::uint64_t>(rest);
  }
  return {changes >> 1, rests << 1};
}

// Moving the dividend by half of the largest remainder makes the wanted quotient the nearest
// integer. Within short_bits, multiplying by a rounded reciprocal errs too little to change that.
template <Part Wanted>
bool divide_rows_by(const std::int64_t* a, double divisor, std::size_t rows,
                    std::int64_t* __restrict result) {
  const double reciprocal = 1 / divisor;
  const double half = (divisor - 1) / 2;
  std::uint64_t sizes = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    sizes |= static_cast<std::uint64_t>(a[i]) + (std::uint64_t{1} << short_bits);
    const double x = exactly(a[i]);
    const double moved = x - (Wanted == Part::floored_quotient ? half : std::copysign(half, x));
    double shifted = moved * reciprocal + signed_shift;
    if constexpr (Wanted == Part::remainder)
      shifted = x - (shifted - signed_shift) * divisor + signed_shift;
    result[i] = unshifted(shifted);
  }
  return sizes >> (short_bits + 1) == 0;
}

template <rounding Mode>
constexpr std::array loops_for{
    vectorised<divide_rows<Mode, false>>, vectorised<divide_rows<Mode, true>>,
    vectorised<divide_short_rows<Mode, false>>, vectorised<divide_short_rows<Mode, true>>};

constexpr std::array by_mode{
    loops_for<rounding::toward_zero>,      loops_for<rounding::floor>,
    loops_for<rounding::ceiling>,          loops_for<rounding::half_away_from_zero>,
    loops_for<rounding::half_to_even>,     loops_for<rounding::away_from_zero>,
    loops_for<rounding::half_toward_zero>,
};
static_assert(by_mode.size() == engine::rounding_count);

}  // namespace

std::optional<Quotients> divide_small(const Division& division, std::size_t rows,
                                      std::int64_t* result) {
  const auto& loops = by_mode.at(static_cast<std::size_t>(division.mode));
  const auto loop = loops.at((division.is_short ? 2U : 0U) + (division.uniform ? 1U : 0U));
  const Seen seen = loop(division.a, division.b, division.c, rows, result);
  const auto bits = static_cast<int>(std::bit_width(seen.estimates));
  if (bits > most_quotient_bits) return std::nullopt;
  return Quotients{bits, seen.rests == 0};
}

bool divide_by_constant(const std::int64_t* a, std::int64_t divisor, Part part, std::size_t rows,
                        std::int64_t* result) {
  constexpr std::array loops{vectorised<divide_rows_by<Part::quotient>>,
                             vectorised<divide_rows_by<Part::floored_quotient>>,
                             vectorised<divide_rows_by<Part::remainder>>};
  constexpr std::int64_t limit = std::int64_t{1} << short_bits;
  // The values of a column are mostly of one size, so its first spares a pass that would fail.
  if (divisor <= 0 || divisor > limit || a[0] > limit || a[0] < -limit) return false;
  return loops.at(static_cast<std::size_t>(part))(a, static_cast<double>(divisor), rows, result);
}

}  // namespace safe_sycl::host
