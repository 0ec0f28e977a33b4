// How many elements a work-item takes at once, and how it names the first that failed.
//
// An NVIDIA card's allocations are padded, so the last chunk of an array may be read and written
// whole. A view that ends within a chunk is written through a temporary array.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <safe_numbers/detail/check.hpp>
#include <safe_numbers/kernel/export.hpp>

#include "../engine/geometry.hpp"
#include "../engine/types.hpp"

namespace safe_numbers::builtin {

using namespace safe_sycl::engine;

#ifdef __NVPTX__
inline constexpr bool on_nvidia = true;
#else
inline constexpr bool on_nvidia = false;
#endif

template <class... T>
inline constexpr unsigned chunk_length = chunk_length_for(on_nvidia, std::max({sizeof(T)...}));

#ifdef __NVPTX__
// A type that the card moves in one instruction.
template <std::size_t Bytes>
struct transfer {
  using type = integer_t<8 * Bytes, false>;
};
template <>
struct transfer<16> {
  using type = std::uint32_t __attribute__((ext_vector_type(4)));
};
template <class T, unsigned N>
using transfer_t = typename transfer<sizeof(T) * N>::type;
#else
template <class T, unsigned N>
using transfer_t = T;
#endif

// It stays packed until an element is wanted, so that no load waits for another's unpacking.
template <class T, unsigned N>
struct chunk {
  transfer_t<T, N> packed;

  SAFE_NUMBERS_INLINE static chunk of(std::array<T, N> elements) {
    return {std::bit_cast<transfer_t<T, N>>(elements)};
  }
  SAFE_NUMBERS_INLINE T operator[](unsigned k) const {
    if constexpr (std::same_as<T, std::int8_t> && N == 16) {
      // Taken as bytes, each would be widened in three instructions instead of one.
      return static_cast<T>(static_cast<std::int32_t>(packed[k / 4] << (24 - k % 4 * 8)) >> 24);
    } else {
      return std::bit_cast<std::array<T, N>>(packed)[k];
    }
  }
};

template <unsigned N, class T>
SAFE_NUMBERS_INLINE chunk<T, N> load(const T* array, std::size_t index) {
  return {reinterpret_cast<const transfer_t<T, N>*>(array)[index]};
}

template <class T, unsigned N>
SAFE_NUMBERS_INLINE void store(T* array, std::size_t index, chunk<T, N> values) {
  reinterpret_cast<transfer_t<T, N>*>(array)[index] = values.packed;
}

// An Arrow validity bitmap, or if `masked` a byte for each element. An empty one has no nulls.
struct bitmap {
  const std::uint8_t* bytes;
  std::uint64_t count;
  bool present;
  bool masked;

  bitmap(in<std::uint8_t> array, bool is_mask, std::uint64_t elements)
      : bytes(array.data()), count(elements), present(array.size() != 0), masked(is_mask) {}

  // Also false for the padding at the end of the last chunk.
  [[nodiscard]] SAFE_NUMBERS_INLINE bool holds(std::uint64_t i) const {
    return i < count &&
           (!present || (bytes[masked ? i : i / 8] & (masked ? 0xff : 1 << i % 8)) != 0);
  }
};

// The place of a built-in operation's error is its caller in JavaScript, so none is recorded here.
template <class... T>
SAFE_NUMBERS_INLINE void report_operands(bool failed, position at, failure what, T... operands) {
  unsigned char bytes[(sizeof(T) + ...)];
  unsigned char* next = bytes;
  ((std::memcpy(next, &operands, sizeof(T)), next += sizeof(T)), ...);
  report(failed, at, what, {{}, "", 0}, bytes, sizeof bytes);
}

// A launch that does not suit its kernel must not pass for a result.
SAFE_NUMBERS_INLINE void report_bad_launch() {
  report(true, {0}, {error_kind::unknown, "a built-in kernel was launched with wrong sizes"},
         {{}, "", 0});
}

}  // namespace safe_numbers::builtin
