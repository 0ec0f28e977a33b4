// Byte order, in two's complement:
//
//   to_be_bytes(u16{0x1234});                      // {0x12, 0x34}
//   from_le_bytes<u32>(std::span{packet}.first(4));
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <safe_numbers/bit.hpp>
#include <safe_numbers/signed_integers.hpp>
#include <span>

namespace safe_numbers {
namespace detail {

template <class Bytes>
using span_of = decltype(std::span{std::declval<const Bytes&>()});

// A contiguous run of std::byte whose length is right, or is not known until run time.
template <class Bytes, class T>
concept bytes_for =
    std::same_as<typename span_of<Bytes>::value_type, std::byte> &&
    (span_of<Bytes>::extent == sizeof(T) || span_of<Bytes>::extent == std::dynamic_extent);

template <std::endian Order, class T>
SAFE_NUMBERS_INLINE constexpr T in_order(T x) {
  return Order == std::endian::native ? x : safe_numbers::byteswap(x);
}

template <class T>
SAFE_NUMBERS_INLINE constexpr T load_bytes(std::span<const std::byte> bytes, location where) {
  const bool mismatch = bytes.size() != sizeof(T);
  check(mismatch, where, [] {
    return failure{
        error_kind::domain,
        text<"The number of bytes provided, and the target type number of bytes do not match">()};
  });
  std::array<std::byte, sizeof(T)> copy{};
  for (std::size_t i = 0; i < sizeof(T) && !mismatch; ++i) copy[i] = bytes[i];
  return std::bit_cast<T>(copy);
}

}  // namespace detail

#define SAFE_NUMBERS_DETAIL_AS_BYTES(tag, order)                                        \
  template <detail::plain_integer T>                                                    \
  [[nodiscard]] SAFE_NUMBERS_INLINE constexpr auto to_##tag##_bytes(T x) noexcept {     \
    return std::bit_cast<std::array<std::byte, sizeof(T)>>(detail::in_order<order>(x)); \
  }                                                                                     \
  SAFE_NUMBERS_DETAIL_STAND_INS_1(plain_integer, to_##tag##_bytes, BARE)                \
  template <detail::plain_integer T, detail::bytes_for<T> Bytes>                        \
  [[nodiscard]] SAFE_NUMBERS_INLINE constexpr T from_##tag##_bytes(                     \
      const Bytes& bytes,                                                               \
      location where = {}) noexcept(detail::span_of<Bytes>::extent == sizeof(T)) {      \
    return detail::in_order<order>(detail::load_bytes<T>(bytes, where));                \
  }

#define SAFE_NUMBERS_DETAIL_REORDER(name, order)                     \
  template <detail::plain_integer T>                                 \
  [[nodiscard]] SAFE_NUMBERS_INLINE constexpr T name(T x) noexcept { \
    return detail::in_order<order>(x);                               \
  }                                                                  \
  SAFE_NUMBERS_DETAIL_STAND_INS_1(plain_integer, name, BARE)

SAFE_NUMBERS_DETAIL_AS_BYTES(be, std::endian::big)
SAFE_NUMBERS_DETAIL_AS_BYTES(le, std::endian::little)
SAFE_NUMBERS_DETAIL_AS_BYTES(ne, std::endian::native)
SAFE_NUMBERS_DETAIL_REORDER(to_be, std::endian::big)
SAFE_NUMBERS_DETAIL_REORDER(from_be, std::endian::big)
SAFE_NUMBERS_DETAIL_REORDER(to_le, std::endian::little)
SAFE_NUMBERS_DETAIL_REORDER(from_le, std::endian::little)

#undef SAFE_NUMBERS_DETAIL_REORDER
#undef SAFE_NUMBERS_DETAIL_AS_BYTES

}  // namespace safe_numbers
