// a * b + c with one rounding, to nearest, for a processor that has no instruction for it.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>

namespace safe_sycl::platform {
namespace fused {

using Wide = __uint128_t;

// The value ±size * 2^exponent.
struct Term {
  bool negative;
  Wide size;
  int exponent;
};

inline int width_of(Wide size) {
  const auto high = static_cast<std::uint64_t>(size >> 64);
  return high != 0 ? 128 - std::countl_zero(high)
                   : 64 - std::countl_zero(static_cast<std::uint64_t>(size));
}

// `x` must be finite.
inline Term term_of(double x) {
  constexpr std::uint64_t leading_one = std::uint64_t{1} << 52;
  const auto bits = std::bit_cast<std::uint64_t>(x);
  const auto stored = static_cast<int>(bits >> 52 & 0x7ff);
  const std::uint64_t fraction = bits % leading_one;
  if (stored == 0) return {bits >> 63 != 0, fraction, -1074};
  return {bits >> 63 != 0, leading_one + fraction, stored - 1075};
}

// The same value in exactly 126 bits, which leaves room for a carry.
inline Term widened(Term term) {
  const int shift = 126 - width_of(term.size);
  return {term.negative, term.size << shift, term.exponent - shift};
}

// Sets the lowest bit if any that is shifted out was set, so that a later rounding knows of them.
inline Wide shifted_down(Wide size, int places) {
  if (places >= 128) return 1;
  const Wide kept = size >> places;
  return kept | (kept << places != size ? 1U : 0U);
}

// A product has at most 106 bits, so the smaller term loses some only when it is under a millionth
// of the larger. The sum then has far more bits than any rounding keeps.
inline Term sum_of(Term a, Term b) {
  a = widened(a);
  b = widened(b);
  if (a.exponent != b.exponent ? a.exponent < b.exponent : a.size < b.size) std::swap(a, b);
  const Wide smaller = shifted_down(b.size, a.exponent - b.exponent);
  return {a.negative, a.negative == b.negative ? a.size + smaller : a.size - smaller, a.exponent};
}

// `term` must not be zero.
template <class Float, class Bits, int Precision, int LeastExponent>
Float rounded(Term term) {
  // The exponent of the result's last place, which stops falling among the subnormal numbers.
  const int normal_place = term.exponent + width_of(term.size) - Precision;
  const int place = normal_place > LeastExponent ? normal_place : LeastExponent;
  const int excess = place - 2 - term.exponent;
  const Wide quarters = excess > 0 ? shifted_down(term.size, excess) : term.size << -excess;
  const Wide units = (quarters + 1 + (quarters >> 2 & 1)) >> 2;

  // The leading one of `units`, and any carry from the rounding, add to the stored exponent.
  const Wide bits = (static_cast<Wide>(place - LeastExponent) << (Precision - 1)) + units;
  constexpr auto infinity = std::bit_cast<Bits>(static_cast<Float>(__builtin_inf()));
  const auto size = std::bit_cast<Float>(bits < infinity ? static_cast<Bits>(bits) : infinity);
  return term.negative ? -size : size;
}

}  // namespace fused

template <class Float>
Float fused_multiply_add(Float a, Float b, Float c) {
  if (!__builtin_isfinite(a) || !__builtin_isfinite(b) || a == 0 || b == 0) return a * b + c;
  // The product is now finite and not zero, even where it would overflow or vanish if rounded.
  if (!__builtin_isfinite(c)) return c;
  if (c == 0) return a * b;

  const fused::Term x = fused::term_of(a);
  const fused::Term y = fused::term_of(b);
  const fused::Term product{x.negative != y.negative, x.size * y.size, x.exponent + y.exponent};
  const fused::Term sum = fused::sum_of(product, fused::term_of(c));
  if (sum.size == 0) return 0;
  if constexpr (sizeof(Float) == 4) {
    return fused::rounded<float, std::uint32_t, 24, -149>(sum);
  } else {
    return fused::rounded<double, std::uint64_t, 53, -1074>(sum);
  }
}

}  // namespace safe_sycl::platform
