// Multiplication and long division of unsigned limbs, on which the integers of wide.hpp rest.
#pragma once

#include <bit>
#include <cstdint>
#include <safe_numbers/detail/config.hpp>

namespace safe_numbers::detail {

template <class T>
inline constexpr int bits_of = static_cast<int>(sizeof(T)) * 8;

template <class Limb, bool Signed>
struct wide;

template <class T>
struct quotient_and_remainder {
  T quotient;
  T remainder;
};

SAFE_NUMBERS_INLINE constexpr int leading_zeros(std::uint64_t x) { return std::countl_zero(x); }

template <class Limb>
SAFE_NUMBERS_INLINE constexpr int leading_zeros(wide<Limb, false> x) {
  return x.high != 0 ? leading_zeros(x.high) : bits_of<Limb> + leading_zeros(x.low);
}

template <class Limb>
SAFE_NUMBERS_INLINE constexpr Limb upper_half(Limb x) {
  return x >> (bits_of<Limb> / 2);
}

template <class Limb>
SAFE_NUMBERS_INLINE constexpr Limb lower_half(Limb x) {
  return x & upper_half(~Limb{0});
}

// The whole product of two unsigned limbs, from half-limb products, which vector units have.
template <class Limb>
SAFE_NUMBERS_INLINE constexpr wide<Limb, false> multiply_limbs(Limb a, Limb b) {
#ifdef SAFE_NUMBERS_DETAIL_HAS_INT128
  if constexpr (sizeof(Limb) == 8) {
    const auto product = static_cast<__uint128_t>(a) * b;
    return {static_cast<Limb>(product >> 64), static_cast<Limb>(product)};
  }
#endif
  const Limb bottom = lower_half(a) * lower_half(b);
  const Limb first = upper_half(a) * lower_half(b) + upper_half(bottom);
  const Limb second = lower_half(a) * upper_half(b) + lower_half(first);
  return {upper_half(a) * upper_half(b) + upper_half(first) + upper_half(second),
          (second << (bits_of<Limb> / 2)) | lower_half(bottom)};
}

// Two limbs by one, where the quotient fits a limb (dividend.high < divisor): long division in
// half-limb digits, each guessed from the divisor's top digit and at most two too large.
template <class Limb>
constexpr Limb divide_by_limb(wide<Limb, false> dividend, Limb divisor) {
#ifdef SAFE_NUMBERS_DETAIL_HAS_INT128
  if constexpr (sizeof(Limb) == 8) {
    return static_cast<Limb>((static_cast<__uint128_t>(dividend.high) << 64 | dividend.low) /
                             divisor);
  }
#endif
  constexpr int digit_bits = bits_of<Limb> / 2;
  const int shift = leading_zeros(divisor);
  divisor = divisor << shift;
  dividend = dividend << shift;
  Limb rest = dividend.high;
  Limb quotient = 0;
  for (int step = 0; step < 2; ++step) {
    const Limb next = step == 0 ? upper_half(dividend.low) : lower_half(dividend.low);
    Limb digit = rest / upper_half(divisor);
    Limb spare = rest - digit * upper_half(divisor);
    while (upper_half(spare) == 0 &&
           (upper_half(digit) != 0 || digit * lower_half(divisor) > (spare << digit_bits | next))) {
      digit = digit - 1;
      spare = spare + upper_half(divisor);
    }
    rest = (rest << digit_bits | next) - digit * divisor;
    quotient = quotient << digit_bits | digit;
  }
  return quotient;
}

template <class Limb>
constexpr quotient_and_remainder<wide<Limb, false>> divide(wide<Limb, false> a,
                                                           wide<Limb, false> b) {
  using whole = wide<Limb, false>;
  const bool short_divisor = b.high == 0;
  if (short_divisor && a.high == 0) {
    const Limb quotient = a.low / b.low;
    return {{0, quotient}, {0, a.low - quotient * b.low}};
  }
  // A long divisor is cut to its leading limb, which makes the quotient right or one too large.
  const int cut = short_divisor ? 0 : bits_of<Limb> - leading_zeros(b.high);
  const Limb divisor = (b >> cut).low;
  const whole dividend = a >> cut;
  const Limb high = dividend.high / divisor;
  whole quotient{high,
                 divide_by_limb(whole{dividend.high - high * divisor, dividend.low}, divisor)};
  if (!short_divisor && quotient != 0) quotient = quotient - 1;
  const whole remainder = a - quotient * b;
  if (remainder >= b) return {quotient + 1, remainder - b};
  return {quotient, remainder};
}

}  // namespace safe_numbers::detail
