// Converts between Arrow's bitmaps, which may start at any bit, and a byte for each row.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace safe_sycl::host {

inline bool bit_at(const std::byte* bitmap, std::uint64_t i) {
  return (std::to_integer<unsigned>(bitmap[i / 8]) >> i % 8 & 1U) != 0;
}

// Calls visit(first + i) for each bit i that is set, from the lowest up.
template <class Visit>
void for_each_bit(std::uint64_t bits, std::size_t first, Visit visit) {
  for (; bits != 0; bits &= bits - 1)
    visit(first + static_cast<std::size_t>(std::countr_zero(bits)));
}

// Eight bytes that are each 0 or 1, as the bits of one.
inline std::uint8_t eight_flags(const std::uint8_t* bytes) {
  std::uint64_t eight = 0;
  std::memcpy(&eight, bytes, sizeof eight);
  // The product gathers the low bit of each byte into its top byte.
  return static_cast<std::uint8_t>(eight * 0x0102040810204080 >> 56);
}

bool all_bits_set(const std::byte* bitmap, std::uint64_t first, std::size_t count);
void read_bits(const std::byte* bitmap, std::uint64_t first, std::size_t count,
               std::uint8_t* bytes);
// Each byte is 0 or 1. The bits after the last, up to the end of its byte, are cleared.
void write_bits(std::byte* bitmap, std::uint64_t first, std::size_t count,
                const std::uint8_t* bytes);
// Clears the bits after the last, as write_bits does. If both are one bitmap, `from` must be a
// multiple of 8 and not below `to`.
void copy_bits(std::byte* target, std::uint64_t to, const std::byte* source, std::uint64_t from,
               std::uint64_t count);

}  // namespace safe_sycl::host
