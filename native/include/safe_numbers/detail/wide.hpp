// Integers of two limbs. Devices have nothing wider than 64 bits, so 128 bits are two 64-bit limbs
// and the 256-bit intermediates are two of those. They wrap like the built-in unsigned types.
#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <limits>
#include <safe_numbers/detail/built_in.hpp>
#include <safe_numbers/detail/config.hpp>
#include <safe_numbers/detail/limbs.hpp>
#include <type_traits>
#include <utility>

namespace safe_numbers::detail {

template <class T>
inline constexpr bool is_wide = false;
template <class Limb, bool Signed>
inline constexpr bool is_wide<wide<Limb, Signed>> = true;

template <class T>
concept any_integer = std::integral<T> || native_128<T> || is_wide<T>;

template <class Limb, bool Signed>
struct wide {
 private:
  static constexpr bool is_128 = std::same_as<Limb, std::uint64_t>;
  using top_limb = std::conditional_t<Signed && is_128, std::int64_t, Limb>;

 public:
  Limb low;
  top_limb high;  // signed in int128_t, so arithmetic on limbs reads upper()

  constexpr wide() = default;
  constexpr wide(Limb high_limb, Limb low_limb) noexcept
      : low(low_limb), high(static_cast<top_limb>(high_limb)) {}

  template <std::signed_integral T>
    requires(Signed && is_128 && sizeof(T) <= 8)
  constexpr wide(T high_limb, Limb low_limb) noexcept : low(low_limb), high(high_limb) {}

  template <std::integral T>
    requires(sizeof(T) <= 8)
  constexpr wide(T value) noexcept : low(static_cast<Limb>(value)), high(0) {
    if constexpr (std::is_signed_v<T>) high = static_cast<top_limb>(std::int64_t{value} >> 63);
  }

  template <class T>
    requires is_128 && converts_to_built_in<T> && std::integral<built_in_t<T>>
  constexpr wide(const T& value) noexcept(std::is_nothrow_convertible_v<const T&, built_in_t<T>>)
      : wide(static_cast<built_in_t<T>>(value)) {}

  template <native_128 T>
    requires is_128
  constexpr wide(T value) noexcept
      : low(static_cast<Limb>(value)), high(static_cast<top_limb>(value >> 64)) {}

  // The fraction is dropped, and what is left must fit, as for the built-in types.
  template <std::floating_point T>
    requires is_128
  constexpr explicit wide(T value) noexcept : wide(0) {
    const T size = value < 0 ? -value : value;
    const auto above = static_cast<Limb>(size / T{0x1p64F});
    *this = {above, static_cast<Limb>(size - static_cast<T>(above) * T{0x1p64F})};
    if (value < 0) *this = -*this;
  }

  constexpr explicit wide(wide<Limb, !Signed> other) noexcept : wide(other.upper(), other.low) {}

  // Widening from, and truncating to, a two-limb integer the size of one of our limbs.
  template <class Smaller, bool OtherSigned>
    requires std::same_as<wide<Smaller, false>, Limb>
  constexpr explicit wide(wide<Smaller, OtherSigned> value) noexcept
      : low(Limb(value)), high(value.negative() ? ~Limb{0} : Limb{0}) {}

  template <bool OtherSigned>
  constexpr explicit wide(wide<wide<Limb, false>, OtherSigned> value) noexcept : wide(value.low) {}

  constexpr explicit operator bool() const noexcept { return *this != 0; }

  template <std::integral T>
    requires(sizeof(T) <= 8 && !std::same_as<T, bool>)
  constexpr explicit operator T() const noexcept {
    return static_cast<T>(low);
  }

  template <native_128 T>
    requires is_128
  constexpr explicit operator T() const noexcept {
    return static_cast<T>(upper()) << 64 | low;
  }

  // Rounded once: the bits below the leading 64 are folded into the last, which breaks ties.
  template <std::floating_point T>
    requires is_128
  constexpr explicit operator T() const noexcept {
    const auto size = magnitude();
    T value = static_cast<T>(size.low);
    if constexpr (std::numeric_limits<T>::digits >= 64) {
      value += static_cast<T>(size.high) * T{0x1p64F};
    } else if (size.high != 0) {
      const int cut = 64 - leading_zeros(size.high);
      const auto kept = size >> cut;
      value = static_cast<T>(kept.low | (kept << cut != size ? 1U : 0U)) *
              static_cast<T>(Limb{1} << (cut - 1)) * 2;
    }
    return negative() ? -value : value;
  }

  [[nodiscard]] constexpr Limb upper() const noexcept { return static_cast<Limb>(high); }

  [[nodiscard]] constexpr bool negative() const noexcept {
    return Signed && (upper() >> (bits_of<Limb> - 1)) != 0;
  }

  friend constexpr bool operator==(wide a, wide b) noexcept {
    return ((a.low ^ b.low) | (a.upper() ^ b.upper())) == 0;
  }
  friend constexpr bool operator<(wide a, wide b) noexcept {
    const Limb sign = Signed ? Limb{1} << (bits_of<Limb> - 1) : Limb{0};
    return a.upper() == b.upper() ? a.low < b.low : (a.upper() ^ sign) < (b.upper() ^ sign);
  }
  friend constexpr bool operator>(wide a, wide b) noexcept { return b < a; }
  friend constexpr bool operator<=(wide a, wide b) noexcept { return !(b < a); }
  friend constexpr bool operator>=(wide a, wide b) noexcept { return !(a < b); }
  friend constexpr std::strong_ordering operator<=>(wide a, wide b) noexcept {
    return int{b < a} <=> int{a < b};
  }

  friend constexpr wide operator~(wide a) noexcept { return {~a.upper(), ~a.low}; }
  friend constexpr wide operator&(wide a, wide b) noexcept {
    return {a.upper() & b.upper(), a.low & b.low};
  }
  friend constexpr wide operator|(wide a, wide b) noexcept {
    return {a.upper() | b.upper(), a.low | b.low};
  }
  friend constexpr wide operator^(wide a, wide b) noexcept {
    return {a.upper() ^ b.upper(), a.low ^ b.low};
  }

  // Counts run from 0 to the width less one, as for the built-in types.
  friend constexpr wide operator<<(wide a, int count) noexcept {
    constexpr int limb = bits_of<Limb>;
    if (count >= limb) return {a.low << (count - limb), 0};
    return {a.upper() << count | a.low >> 1 >> (limb - 1 - count), a.low << count};
  }
  friend constexpr wide operator>>(wide a, int count) noexcept {
    constexpr int limb = bits_of<Limb>;
    const Limb fill = a.negative() ? ~Limb{0} : Limb{0};
    const auto join = [](Limb above, Limb below, int by) {
      return below >> by | above << 1 << (limb - 1 - by);
    };
    if (count >= limb) return {fill, join(fill, a.upper(), count - limb)};
    return {join(fill, a.upper(), count), join(a.upper(), a.low, count)};
  }
  template <any_integer Count>
  friend constexpr wide operator<<(wide a, Count count) noexcept {
    return a << static_cast<int>(count);
  }
  template <any_integer Count>
  friend constexpr wide operator>>(wide a, Count count) noexcept {
    return a >> static_cast<int>(count);
  }

  friend constexpr wide operator+(wide a) noexcept { return a; }
  friend constexpr wide operator+(wide a, wide b) noexcept {
    const Limb sum = a.low + b.low;
    return {a.upper() + b.upper() + Limb(sum < a.low), sum};
  }
  friend constexpr wide operator-(wide a, wide b) noexcept {
    return {a.upper() - b.upper() - Limb(a.low < b.low), a.low - b.low};
  }
  friend constexpr wide operator-(wide a) noexcept { return wide{0} - a; }
  SAFE_NUMBERS_INLINE friend constexpr wide operator*(wide a, wide b) noexcept {
    const auto product = multiply_limbs(a.low, b.low);
    return {product.high + a.low * b.upper() + a.upper() * b.low, product.low};
  }
  friend constexpr wide operator/(wide a, wide b) noexcept {
    const wide quotient(divide(a.magnitude(), b.magnitude()).quotient);
    return a.negative() != b.negative() ? -quotient : quotient;
  }
  friend constexpr wide operator%(wide a, wide b) noexcept {
    const wide remainder(divide(a.magnitude(), b.magnitude()).remainder);
    return a.negative() ? -remainder : remainder;
  }

#define SAFE_NUMBERS_DETAIL_COMPOUND(symbol)                                            \
  template <class T = wide>                                                             \
    requires requires(wide a, const T& b) { a = a symbol b; }                           \
  constexpr wide& operator symbol## = (const T& b) noexcept(noexcept(*this symbol b)) { \
    return *this = *this symbol b;                                                      \
  }                                                                                     \
  template <std::integral T>                                                            \
    requires(sizeof(T) <= 8)                                                            \
  friend constexpr T& operator symbol## = (T & a, std::same_as<wide> auto b) noexcept { \
    return a = static_cast<T>(a symbol b);                                              \
  }
  SAFE_NUMBERS_DETAIL_COMPOUND(+)
  SAFE_NUMBERS_DETAIL_COMPOUND(-)
  SAFE_NUMBERS_DETAIL_COMPOUND(*)
  SAFE_NUMBERS_DETAIL_COMPOUND(/)
  SAFE_NUMBERS_DETAIL_COMPOUND(%)
  SAFE_NUMBERS_DETAIL_COMPOUND(&)
  SAFE_NUMBERS_DETAIL_COMPOUND(|)
  SAFE_NUMBERS_DETAIL_COMPOUND(^)
  SAFE_NUMBERS_DETAIL_COMPOUND(<<)
  SAFE_NUMBERS_DETAIL_COMPOUND(>>)
#undef SAFE_NUMBERS_DETAIL_COMPOUND

  constexpr wide& operator++() noexcept { return *this += 1; }
  constexpr wide& operator--() noexcept { return *this -= 1; }
  constexpr wide operator++(int) noexcept { return std::exchange(*this, *this + 1); }
  constexpr wide operator--(int) noexcept { return std::exchange(*this, *this - 1); }

 private:
  [[nodiscard]] constexpr wide<Limb, false> magnitude() const noexcept {
    return wide<Limb, false>(negative() ? -*this : *this);
  }
};

}  // namespace safe_numbers::detail

namespace safe_numbers {

// What u128 and i128 store: unchecked, little-endian, and built from (high, low) or any integer.
using uint128_t = detail::wide<std::uint64_t, false>;
using int128_t = detail::wide<std::uint64_t, true>;

}  // namespace safe_numbers
