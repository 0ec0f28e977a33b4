// Integers of two limbs. Devices have nothing wider than 64 bits, so 128 bits are two 64-bit limbs
// and the 256-bit intermediates are two of those. They wrap like the built-in unsigned types.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <safe_numbers/detail/config.hpp>
#include <type_traits>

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

template <class Limb, bool Signed>
struct wide {
  Limb low;
  Limb high;

  constexpr wide() = default;
  constexpr wide(Limb high_limb, Limb low_limb) : low(low_limb), high(high_limb) {}

  template <std::integral T>
    requires(sizeof(T) <= 8)
  constexpr wide(T value) : low(static_cast<Limb>(value)), high(0) {
    if constexpr (std::is_signed_v<T>) high = static_cast<Limb>(std::int64_t{value} >> 63);
  }

  constexpr explicit wide(wide<Limb, !Signed> other) : low(other.low), high(other.high) {}

  // Widening from, and truncating to, a two-limb integer the size of one of our limbs.
  template <class Smaller, bool OtherSigned>
    requires std::same_as<wide<Smaller, false>, Limb>
  constexpr explicit wide(wide<Smaller, OtherSigned> value)
      : low(Limb(value)), high(value.negative() ? ~Limb{0} : Limb{0}) {}

  template <bool OtherSigned>
  constexpr explicit wide(wide<wide<Limb, false>, OtherSigned> value) : wide(value.low) {}

  template <std::integral T>
    requires(sizeof(T) <= 8 && !std::same_as<T, bool>)
  constexpr explicit operator T() const {
    return static_cast<T>(low);
  }

  [[nodiscard]] constexpr bool negative() const {
    return Signed && (high >> (bits_of<Limb> - 1)) != 0;
  }

  friend constexpr bool operator==(wide a, wide b) {
    return ((a.low ^ b.low) | (a.high ^ b.high)) == 0;
  }
  friend constexpr bool operator<(wide a, wide b) {
    const Limb sign = Signed ? Limb{1} << (bits_of<Limb> - 1) : Limb{0};
    return a.high == b.high ? a.low < b.low : (a.high ^ sign) < (b.high ^ sign);
  }
  friend constexpr bool operator>(wide a, wide b) { return b < a; }
  friend constexpr bool operator<=(wide a, wide b) { return !(b < a); }
  friend constexpr bool operator>=(wide a, wide b) { return !(a < b); }

  friend constexpr wide operator~(wide a) { return {~a.high, ~a.low}; }
  friend constexpr wide operator&(wide a, wide b) { return {a.high & b.high, a.low & b.low}; }
  friend constexpr wide operator|(wide a, wide b) { return {a.high | b.high, a.low | b.low}; }
  friend constexpr wide operator^(wide a, wide b) { return {a.high ^ b.high, a.low ^ b.low}; }

  // Counts run from 0 to the width less one, as for the built-in types.
  friend constexpr wide operator<<(wide a, int count) {
    constexpr int limb = bits_of<Limb>;
    if (count >= limb) return {a.low << (count - limb), 0};
    return {a.high << count | a.low >> 1 >> (limb - 1 - count), a.low << count};
  }
  friend constexpr wide operator>>(wide a, int count) {
    constexpr int limb = bits_of<Limb>;
    const Limb fill = a.negative() ? ~Limb{0} : Limb{0};
    const auto join = [](Limb above, Limb below, int by) {
      return below >> by | above << 1 << (limb - 1 - by);
    };
    if (count >= limb) return {fill, join(fill, a.high, count - limb)};
    return {join(fill, a.high, count), join(a.high, a.low, count)};
  }

  friend constexpr wide operator+(wide a, wide b) {
    const Limb sum = a.low + b.low;
    return {a.high + b.high + Limb(sum < a.low), sum};
  }
  friend constexpr wide operator-(wide a, wide b) {
    return {a.high - b.high - Limb(a.low < b.low), a.low - b.low};
  }
  friend constexpr wide operator-(wide a) { return wide{0} - a; }
  SAFE_NUMBERS_INLINE friend constexpr wide operator*(wide a, wide b) {
    const auto product = multiply_limbs(a.low, b.low);
    return {product.high + a.low * b.high + a.high * b.low, product.low};
  }
  friend constexpr wide operator/(wide a, wide b) {
    const wide quotient(divide(a.magnitude(), b.magnitude()).quotient);
    return a.negative() != b.negative() ? -quotient : quotient;
  }
  friend constexpr wide operator%(wide a, wide b) {
    const wide remainder(divide(a.magnitude(), b.magnitude()).remainder);
    return a.negative() ? -remainder : remainder;
  }

 private:
  [[nodiscard]] constexpr wide<Limb, false> magnitude() const {
    return wide<Limb, false>(negative() ? -*this : *this);
  }
};

}  // namespace safe_numbers::detail

namespace safe_numbers {

// What u128 and i128 store: unchecked, little-endian, and built from (high, low) or any integer.
using uint128_t = detail::wide<std::uint64_t, false>;
using int128_t = detail::wide<std::uint64_t, true>;

}  // namespace safe_numbers
