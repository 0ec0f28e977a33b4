// The twelve unchecked types that safe types store and rules compute on.
#pragma once

#include <concepts>
#include <cstdint>
#include <safe_numbers/detail/text.hpp>
#include <safe_numbers/detail/wide.hpp>
#include <type_traits>

namespace safe_numbers::detail {

template <class T>
concept raw_integer = (std::integral<T> && !std::same_as<T, bool> && sizeof(T) <= 8) || is_wide<T>;
template <class T>
concept raw_float = std::same_as<T, float> || std::same_as<T, double>;
template <class T>
concept raw_number = raw_integer<T> || raw_float<T>;

template <class T>
inline constexpr bool is_signed = std::is_signed_v<T>;
template <class Limb>
inline constexpr bool is_signed<wide<Limb, true>> = true;

template <class T>
concept raw_unsigned = raw_integer<T> && !is_signed<T>;
template <class T>
concept raw_signed = raw_integer<T> && is_signed<T>;

template <int Bits, bool Signed>
constexpr auto integer_of() {
  if constexpr (Bits == 8) {
    return std::conditional_t<Signed, std::int8_t, std::uint8_t>{};
  } else if constexpr (Bits == 16) {
    return std::conditional_t<Signed, std::int16_t, std::uint16_t>{};
  } else if constexpr (Bits == 32) {
    return std::conditional_t<Signed, std::int32_t, std::uint32_t>{};
  } else if constexpr (Bits == 64) {
    return std::conditional_t<Signed, std::int64_t, std::uint64_t>{};
  } else {
    return wide<decltype(integer_of<Bits / 2, false>()), Signed>{};
  }
}

template <int Bits, bool Signed>
using integer_t = decltype(integer_of<Bits, Signed>());
template <class T>
using unsigned_t = integer_t<bits_of<T>, false>;
template <class T>
using double_width_t = integer_t<2 * bits_of<T>, is_signed<T>>;

// The type in which arithmetic on T wraps. Narrower operands would be promoted to int, whose
// overflow is undefined.
template <class T>
using modular_t = std::conditional_t<(sizeof(T) < 4), std::uint32_t, unsigned_t<T>>;

template <raw_integer T>
inline constexpr T max_of =
    static_cast<T>(static_cast<unsigned_t<T>>(~unsigned_t<T>{0}) >> (is_signed<T> ? 1 : 0));
template <raw_integer T>
inline constexpr T min_of = static_cast<T>(~max_of<T>);

template <raw_integer T>
SAFE_NUMBERS_INLINE constexpr bool is_negative(T x) {
  if constexpr (is_wide<T>) {
    return x.negative();
  } else if constexpr (is_signed<T>) {
    return x < 0;
  } else {
    return false;
  }
}

template <raw_integer T>
SAFE_NUMBERS_INLINE constexpr T wrapping_negate(T x) {
  return static_cast<T>(modular_t<T>{0} - static_cast<modular_t<T>>(x));
}

template <raw_integer T>
SAFE_NUMBERS_INLINE constexpr unsigned_t<T> magnitude(T x) {
  return static_cast<unsigned_t<T>>(is_negative(x) ? wrapping_negate(x) : x);
}

// The exact product, in the type of twice the width.
template <raw_integer T>
SAFE_NUMBERS_INLINE constexpr double_width_t<T> multiply_whole(T a, T b) {
  using whole = double_width_t<T>;
  if constexpr (is_wide<whole>) {
    const auto x = static_cast<unsigned_t<T>>(a);
    const auto y = static_cast<unsigned_t<T>>(b);
    const auto product = multiply_limbs(x, y);
    // Read as unsigned, a negative factor is 2^W too large, which adds the other to the top limb.
    const unsigned_t<T> zero = 0;
    return {product.high - (is_negative(a) ? y : zero) - (is_negative(b) ? x : zero), product.low};
  } else {
    return static_cast<whole>(static_cast<whole>(a) * static_cast<whole>(b));
  }
}

// Both sides are always evaluated: a branch here would be taken lane by lane on a vector unit.
SAFE_NUMBERS_INLINE constexpr bool either(bool a, bool b) { return a || b; }
SAFE_NUMBERS_INLINE constexpr bool both(bool a, bool b) { return a && b; }

template <raw_number T>
constexpr auto spell_type() {
  constexpr int bits = bits_of<T>;
  fixed_text<(bits < 10 ? 3 : bits < 100 ? 4 : 5)> name;
  name.chars[0] = raw_float<T> ? 'f' : is_signed<T> ? 'i' : 'u';
  std::size_t place = sizeof(name.chars) - 1;
  for (int rest = bits; rest != 0; rest /= 10)
    name.chars[--place] = static_cast<char>('0' + rest % 10);
  return name;
}

// "u8" to "i128", "f32" and "f64".
template <raw_number T>
inline constexpr auto name_of = spell_type<T>();

}  // namespace safe_numbers::detail
