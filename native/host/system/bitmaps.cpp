#include "bitmaps.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace safe_sycl::host {
namespace {

constexpr std::uint64_t low_bits = 0x0101010101010101;

// How many of `count` bits come before the first whole byte.
std::size_t leading(std::uint64_t first, std::size_t count) {
  return std::min<std::size_t>(-first % 8, count);
}

}  // namespace

bool all_bits_set(const std::byte* bitmap, std::uint64_t first, std::size_t count) {
  bool all = true;
  std::size_t i = 0;
  for (; i < leading(first, count); ++i) all &= bit_at(bitmap, first + i);
  const std::byte* const whole = bitmap + (first + i) / 8;
  const std::size_t bytes = (count - i) / 8;
  std::byte common{0xff};
  for (std::size_t k = 0; k < bytes; ++k) common &= whole[k];
  for (i += 8 * bytes; i < count; ++i) all &= bit_at(bitmap, first + i);
  return all && common == std::byte{0xff};
}

void read_bits(const std::byte* bitmap, std::uint64_t first, std::size_t count,
               std::uint8_t* bytes) {
  std::size_t i = 0;
  for (; i < leading(first, count); ++i) bytes[i] = bit_at(bitmap, first + i) ? 1 : 0;
  for (; i + 8 <= count; i += 8) {
    // Each of the eight bytes gets a copy of the bitmap's byte. Byte k is then masked to bit k, and
    // the addition carries that bit to the top of its byte.
    const std::uint64_t copies = std::to_integer<std::uint64_t>(bitmap[(first + i) / 8]) * low_bits;
    const std::uint64_t spread = ((copies & 0x8040201008040201) + 0x7f * low_bits) >> 7 & low_bits;
    std::memcpy(bytes + i, &spread, sizeof spread);
  }
  for (; i < count; ++i) bytes[i] = bit_at(bitmap, first + i) ? 1 : 0;
}

void write_bits(std::byte* bitmap, std::uint64_t first, std::size_t count,
                const std::uint8_t* bytes) {
  const auto append = [&](std::size_t i) {
    const unsigned place = (first + i) % 8;
    std::byte& byte = bitmap[(first + i) / 8];
    byte = (byte & static_cast<std::byte>((1U << place) - 1)) | std::byte{bytes[i]} << place;
  };
  std::size_t i = 0;
  for (; i < leading(first, count); ++i) append(i);
  for (; i + 8 <= count; i += 8) bitmap[(first + i) / 8] = std::byte{eight_flags(bytes + i)};
  for (; i < count; ++i) append(i);
}

void copy_bits(std::byte* target, std::uint64_t to, const std::byte* source, std::uint64_t from,
               std::uint64_t count) {
  std::array<std::uint8_t, 512> bytes{};
  for (std::uint64_t done = 0; done < count; done += bytes.size()) {
    const std::size_t part = std::min<std::uint64_t>(bytes.size(), count - done);
    read_bits(source, from + done, part, bytes.data());
    write_bits(target, to + done, part, bytes.data());
  }
}

}  // namespace safe_sycl::host
