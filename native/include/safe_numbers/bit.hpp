// <bit> for the safe types. A bounded type counts within the width that it is stored in.
#pragma once

#include <safe_numbers/detail/define_function.hpp>
#include <safe_numbers/detail/rules/bits.hpp>
#include <safe_numbers/unsigned_integers.hpp>

namespace safe_numbers {

SAFE_NUMBERS_DETAIL_QUERY_1(safe_unsigned, has_single_bit)
SAFE_NUMBERS_DETAIL_QUERY_1(safe_unsigned, bit_width)
SAFE_NUMBERS_DETAIL_QUERY_1(safe_unsigned, popcount)
SAFE_NUMBERS_DETAIL_QUERY_1(safe_unsigned, countl_zero)
SAFE_NUMBERS_DETAIL_QUERY_1(safe_unsigned, countl_one)
SAFE_NUMBERS_DETAIL_QUERY_1(safe_unsigned, countr_zero)
SAFE_NUMBERS_DETAIL_QUERY_1(safe_unsigned, countr_one)
SAFE_NUMBERS_DETAIL_FUNCTION_1(safe_unsigned, bit_ceil)
SAFE_NUMBERS_DETAIL_FUNCTION_1(safe_unsigned, bit_floor)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_integer, byteswap)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_integer, bitswap)

// A negative count turns the other way.
template <detail::plain_unsigned T>
[[nodiscard]] SAFE_NUMBERS_INLINE constexpr T rotl(T x, int count) noexcept {
  return T{detail::rules::rotl::apply(detail::raw_of(x), count).value};
}

template <detail::plain_unsigned T>
[[nodiscard]] SAFE_NUMBERS_INLINE constexpr T rotr(T x, int count) noexcept {
  return T{detail::rules::rotr::apply(detail::raw_of(x), count).value};
}

SAFE_NUMBERS_DETAIL_STAND_INS_2(plain_unsigned, rotl, BARE)
SAFE_NUMBERS_DETAIL_STAND_INS_2(plain_unsigned, rotr, BARE)

}  // namespace safe_numbers
