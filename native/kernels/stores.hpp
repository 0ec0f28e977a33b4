// Writes the kept rows of a piece to a program's outputs.
#pragma once

#include <cstdint>

#include "values.hpp"

namespace safe_numbers::builtin {

// For the running sum that gives each kept row its place.
struct widen_kept {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint8_t> kept, out<std::uint32_t> counts) const {
    counts.data()[item[0]] = kept.data()[item[0]];
  }
};

// `places` counts from 1, and is empty if every row is kept. `valid` gets a byte for each row.
struct store_rows {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint64_t> program, std::uint32_t at,
                  in<std::uint8_t> kept, in<std::uint32_t> places, out<std::uint8_t> values,
                  out<std::uint8_t> valid) const {
    const row_of row{program, item[0]};
    if (kept.data()[row.index] == 0) return;
    const std::int64_t source = row.program[at].instruction.a;
    const std::uint64_t place = places.size() != 0 ? places.data()[row.index] - 1 : row.index;
    const bool is_present = row.status(source) == present;
    write_value(reinterpret_cast<std::uint64_t>(values.data()), row.type(source), place,
                is_present ? row.value(source) : 0);
    if (valid.size() != 0) valid.data()[place] = is_present ? 1 : 0;
  }
};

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
