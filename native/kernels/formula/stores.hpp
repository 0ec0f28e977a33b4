// The steps that write the kept rows of a value, with 0 for one that is not present. The shape is
// the bytes in an element, and the word is the array's address.
#pragma once

#include <algorithm>
#include <cstdint>

#include "chunk_of_rows.hpp"

namespace safe_numbers::builtin {

template <class T>
SAFE_NUMBERS_INLINE T stored_in_row(const Value& value, unsigned r) {
  return has_row(value.present(), r) ? as<T>(value.rows[r]) : T{0};
}

// Each row goes to the element that `place` gives.
template <class Place>
SAFE_NUMBERS_INLINE void store_at(const Given& in, Place place) {
  with_bytes(in.step.shape, [&]<class T>(T /*type*/) {
    each_row([&](unsigned r) {
      if (!has_row(in.chunk.kept, r)) return;
      store(at_address<T>(in.step.words[0]), place(r),
            chunk<T, 1>::of({stored_in_row<T>(in.a, r)}));
    });
  });
}

SAFE_NUMBERS_INLINE void scatter(const Given& in) {
  store_at(in, [&](unsigned r) { return as<raw::u32>(in.b.rows[r]); });
}

// Each row goes to its own place. On an NVIDIA card the array must be aligned to 16 bytes.
SAFE_NUMBERS_INLINE void store_rows(const Given& in) {
  if (in.chunk.kept != all_rows) return store_at(in, [&](unsigned r) { return in.chunk.row(r); });
  with_bytes(in.step.shape, [&]<class T>(T /*type*/) {
    constexpr unsigned at_once = std::min(rows_in_chunk, chunk_length<T>);
#pragma unroll
    for (unsigned r = 0; r < rows_in_chunk; r += at_once) {
      std::array<T, at_once> elements;
#pragma unroll
      for (unsigned k = 0; k < at_once; ++k) elements[k] = stored_in_row<T>(in.a, r + k);
      store(at_address<T>(in.step.words[0]) + in.chunk.row(r), 0, chunk<T, at_once>::of(elements));
    }
  });
}

// A work-item makes one byte of the bitmap. Its first `skipped` bits stay, and those after the last
// are cleared.
struct pack_bits {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint8_t> bytes, std::uint8_t skipped,
                  inout<std::uint8_t> bitmap) const {
    unsigned bits = item[0] == 0 ? bitmap.data()[0] & ((1U << skipped) - 1) : 0;
    for (unsigned k = 0; k < 8; ++k) {
      const std::uint64_t i = 8 * item[0] + k - skipped;
      if (i < bytes.size() && bytes.data()[i] != 0) bits |= 1U << k;
    }
    bitmap.data()[item[0]] = static_cast<std::uint8_t>(bits);
  }
};

}  // namespace safe_numbers::builtin
