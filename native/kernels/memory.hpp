// Reads and writes device memory by its address, and values whose type is known only at run time.
#pragma once

#include <cstdint>

#include "../engine/float_parts.hpp"
#include "chunk.hpp"

namespace safe_numbers::builtin {

template <class T>
SAFE_NUMBERS_INLINE T* at_address(std::uint64_t address) {
  return reinterpret_cast<typename sycl::decorated_global_ptr<T>::pointer>(address);
}

template <class T>
SAFE_NUMBERS_INLINE std::uint64_t address_of(T* pointer) {
  return reinterpret_cast<std::uint64_t>(pointer);
}

template <class T>
using global_atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device,
                                       sycl::access::address_space::global_space>;

// Most rows change nothing, and a load is much cheaper than an atomic that all of them want.
template <template <class> class Atomic>
SAFE_NUMBERS_INLINE void raise_to(std::uint64_t& word, std::uint64_t key) {
  if (word < key) Atomic<std::uint64_t>(word).fetch_max(key);
}

// Any value is held as 128 bits: an integer extended by its sign, and a float as its own bits.
using any_value = raw::u128;

template <class T>
SAFE_NUMBERS_INLINE any_value held(T value) {
  if constexpr (raw_float<T>) {
    return bits_in(value);
  } else {
    return any_value{value};
  }
}

template <class T>
SAFE_NUMBERS_INLINE T as(any_value value) {
  if constexpr (raw_float<T>) {
    return std::bit_cast<T>(static_cast<unsigned_t<T>>(value));
  } else {
    return static_cast<T>(value);
  }
}

SAFE_NUMBERS_INLINE bool fits_i64(any_value value) {
  return held(as<raw::i64>(value)).high == value.high;
}

// The exact product. A GPU has an instruction for its upper half, which the library does not use.
template <class T>
SAFE_NUMBERS_INLINE double_width_t<T> whole_product(T a, T b) {
  return {static_cast<raw::u64>(sycl::mul_hi(a, b)),
          static_cast<raw::u64>(a) * static_cast<raw::u64>(b)};
}

// Calls visit(T{}) with the unsigned type of that many bytes.
template <class Visit>
SAFE_NUMBERS_INLINE void with_bytes(std::uint32_t bytes, Visit visit) {
  [[clang::always_inline]] {
    if (bytes == sizeof(raw::u128)) return visit(raw::u128{});
    if (bytes == sizeof(raw::u64)) return visit(raw::u64{});
    if (bytes == sizeof(raw::u32)) return visit(raw::u32{});
    return bytes == sizeof(raw::u16) ? visit(raw::u16{}) : visit(raw::u8{});
  }
}

SAFE_NUMBERS_INLINE FloatParts float_parts(any_value value, Type type) {
  return type == Type::f32 ? parts_of_bits<float>(as<raw::u32>(value))
                           : parts_of_bits<double>(value.low);
}

}  // namespace safe_numbers::builtin
