// <bit> for the safe types and the unchecked 128-bit integers. A bounded type counts within the
// width that it is stored in.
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

namespace detail {

// A parameter that takes Raw, or the __int128 that stands in for it. Raw itself would also take any
// narrower integer, and count its bits wrongly. Where <bit> takes __int128 too, the conversion
// makes ours give way to it instead of being ambiguous.
template <class Raw>
struct only {
  template <class T>
    requires std::same_as<argument_t<T>, Raw>
  constexpr only(const T& given) noexcept : value(given) {}
  Raw value;
};

}  // namespace detail

#define SAFE_NUMBERS_DETAIL_UNCHECKED(Raw, name)                                         \
  [[nodiscard]] SAFE_NUMBERS_INLINE constexpr auto(name)(detail::only<Raw> x) noexcept { \
    return detail::rules::name::apply(x.value).value;                                    \
  }
SAFE_NUMBERS_DETAIL_UNCHECKED(uint128_t, has_single_bit)
SAFE_NUMBERS_DETAIL_UNCHECKED(uint128_t, bit_width)
SAFE_NUMBERS_DETAIL_UNCHECKED(uint128_t, popcount)
SAFE_NUMBERS_DETAIL_UNCHECKED(uint128_t, countl_zero)
SAFE_NUMBERS_DETAIL_UNCHECKED(uint128_t, countl_one)
SAFE_NUMBERS_DETAIL_UNCHECKED(uint128_t, countr_zero)
SAFE_NUMBERS_DETAIL_UNCHECKED(uint128_t, countr_one)
SAFE_NUMBERS_DETAIL_UNCHECKED(uint128_t, bit_floor)
SAFE_NUMBERS_DETAIL_UNCHECKED(uint128_t, byteswap)
SAFE_NUMBERS_DETAIL_UNCHECKED(uint128_t, bitswap)
SAFE_NUMBERS_DETAIL_UNCHECKED(int128_t, byteswap)
SAFE_NUMBERS_DETAIL_UNCHECKED(int128_t, bitswap)
#undef SAFE_NUMBERS_DETAIL_UNCHECKED

// <bit> leaves a result that does not fit undefined. Here it is an overflow, as for u128.
[[nodiscard]] SAFE_NUMBERS_INLINE constexpr uint128_t bit_ceil(detail::only<uint128_t> x,
                                                               location where = {}) {
  return detail::apply_checked<detail::rules::bit_ceil>(where, x.value);
}

[[nodiscard]] SAFE_NUMBERS_INLINE constexpr uint128_t rotl(detail::only<uint128_t> x,
                                                           int count) noexcept {
  return detail::rules::rotl::apply(x.value, count).value;
}

[[nodiscard]] SAFE_NUMBERS_INLINE constexpr uint128_t rotr(detail::only<uint128_t> x,
                                                           int count) noexcept {
  return detail::rules::rotr::apply(x.value, count).value;
}

// Here, where argument-dependent lookup finds them for uint128_t and int128_t.
namespace detail {
using safe_numbers::has_single_bit, safe_numbers::bit_width, safe_numbers::popcount,
    safe_numbers::countl_zero, safe_numbers::countl_one, safe_numbers::countr_zero,
    safe_numbers::countr_one, safe_numbers::bit_floor, safe_numbers::bit_ceil,
    safe_numbers::byteswap, safe_numbers::bitswap, safe_numbers::rotl, safe_numbers::rotr;
}  // namespace detail

}  // namespace safe_numbers
