// A sum of integers that cannot overflow, so the order of addition does not matter. Terms are cut
// into 32-bit digits, each added to a 64-bit word of its own, and carries wait until carry().
#pragma once

#include <algorithm>
#include <cstdint>
#include <safe_numbers/detail/raw.hpp>

namespace safe_numbers::detail {

template <raw_integer Term>
struct exact_sum {
  static constexpr int digits = std::max(1, bits_of<Term> / 32);

  // The value is the sum of words[k] * 2^(32 k). The last word only takes carries.
  std::int64_t words[digits + 1] = {};

  // Up to 2^30 terms may be added between carries.
  SAFE_NUMBERS_INLINE constexpr void add(Term term) { add_digits<0>(term); }

  SAFE_NUMBERS_INLINE constexpr void carry() {
    for (int k = 0; k < digits; ++k) {
      words[k + 1] += words[k] >> 32;
      words[k] &= 0xffffffff;
    }
  }

  SAFE_NUMBERS_INLINE constexpr void merge(const exact_sum& other) {
    for (int k = 0; k <= digits; ++k) words[k] += other.words[k];
    carry();
  }

 private:
  // Only the top digit is signed.
  template <int First, class Part>
  SAFE_NUMBERS_INLINE constexpr void add_digits(Part part) {
    if constexpr (bits_of<Part> <= 32) {
      words[First] += part;
    } else if constexpr (bits_of<Part> == 64) {
      words[First] += static_cast<std::int64_t>(static_cast<std::uint64_t>(part) & 0xffffffff);
      words[First + 1] += static_cast<std::int64_t>(part >> 32);
    } else {
      constexpr int half = bits_of<Part> / 2;
      add_digits<First>(part.low);
      add_digits<First + half / 32>(static_cast<integer_t<half, is_signed<Part>>>(part.high));
    }
  }
};

}  // namespace safe_numbers::detail
