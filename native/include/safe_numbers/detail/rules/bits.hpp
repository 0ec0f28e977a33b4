// What <bit> offers, at every width, and the reversal of bytes and bits.
#pragma once

#include <bit>
#include <cstdint>
#include <safe_numbers/detail/rules/rule.hpp>

namespace safe_numbers::detail::rules {

struct countl_zero {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<std::int32_t> apply(T x) {
    if constexpr (is_wide<T>) {
      return {leading_zeros(x)};
    } else {
      return {std::countl_zero(x)};
    }
  }
};

struct countr_zero {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<std::int32_t> apply(T x) {
    if constexpr (is_wide<T>) {
      return {x.low != 0 ? std::countr_zero(x.low) : 64 + std::countr_zero(x.high)};
    } else {
      return {std::countr_zero(x)};
    }
  }
};

template <class Count>
struct of_complement {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<std::int32_t> apply(T x) {
    return Count::apply(static_cast<T>(~x));
  }
};

struct countl_one : of_complement<countl_zero> {};
struct countr_one : of_complement<countr_zero> {};

struct popcount {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<std::int32_t> apply(T x) {
    if constexpr (is_wide<T>) {
      return {std::popcount(x.low) + std::popcount(x.high)};
    } else {
      return {std::popcount(x)};
    }
  }
};

struct bit_width {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<std::int32_t> apply(T x) {
    return {bits_of<T> - countl_zero::apply(x).value};
  }
};

struct has_single_bit {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<bool> apply(T x) {
    return {both(x != 0, (x & (x - 1)) == 0)};
  }
};

struct is_power_2 : has_single_bit {};

// 2 to the power of `exponent` mod W.
template <raw_unsigned T>
SAFE_NUMBERS_INLINE constexpr T one_bit(int exponent) {
  return static_cast<T>(modular_t<T>{1} << (exponent & (bits_of<T> - 1)));
}

struct bit_floor {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T x) {
    return {static_cast<T>(x & one_bit<T>(bit_width::apply(x).value - 1))};
  }
};

struct bit_ceil : overflows_only<"bit_ceil"> {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T x) {
    const int exponent = bit_width::apply(x == 0 ? x : static_cast<T>(x - 1)).value;
    const bool failed = exponent == bits_of<T>;
    return {failed ? T{0} : one_bit<T>(exponent), failed};
  }
};

struct rotl {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T x, std::int32_t count) {
    const int left = count & (bits_of<T> - 1);
    const auto bits = static_cast<modular_t<T>>(x);
    return {static_cast<T>(bits << left | bits >> (-left & (bits_of<T> - 1)))};
  }
};

struct rotr {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T x, std::int32_t count) {
    return rotl::apply(x, -(count & (bits_of<T> - 1)));
  }
};

// Reverses the order of groups of `Group` bits by swapping neighbours, then pairs, and so on.
template <int Group>
struct reversal {
  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T x) {
    if constexpr (is_wide<T>) {
      return {T{apply(x.low).value, apply(x.upper()).value}};
    } else if constexpr (Group == bits_of<T>) {
      return {x};
    } else {
      using word = modular_t<T>;
      constexpr word alternate = max_of<unsigned_t<T>> / ((word{1} << Group) + 1);
      const word bits = static_cast<unsigned_t<T>>(x);
      return reversal<2 * Group>::apply(
          static_cast<T>((bits & alternate) << Group | (bits >> Group & alternate)));
    }
  }
};

struct byteswap : reversal<8> {};
struct bitswap : reversal<1> {};

}  // namespace safe_numbers::detail::rules
