// Packs columns of keys into 64-bit words, so that the sort and the key index need know no types. A
// work-item takes one row.
#pragma once

#include <cstdint>

#include "../engine/ordered_words.hpp"
#include "memory.hpp"

namespace safe_numbers::builtin {

// An element as an unsigned number that orders as the element does.
SAFE_NUMBERS_INLINE any_value ordered_element(in<std::uint8_t> values, std::uint8_t type,
                                              std::uint64_t row) {
  return with_type(static_cast<Type>(type), [&]<class T>(T /*type*/) {
    return held(ordered_bits<T>(at_address<unsigned_t<T>>(address_of(values.data()))[row]));
  });
}

// Finds how far the keys reach from that of the first row. `reach` starts as zeros, and gets three
// numbers of 128 bits: that key, and bounds on the distances below and above it.
struct measure_key {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint8_t> values, std::uint8_t type,
                  inout<std::uint64_t> reach) const {
    auto* const found = at_address<any_value>(address_of(reach.data()));
    const any_value first = ordered_element(values, type, 0);
    const any_value key = ordered_element(values, type, item[0]);
    if (item[0] == 0) found[0] = first;
    const any_value distance = key < first ? first - key : key - first;
    any_value& bound = found[key < first ? 1 : 2];
    raise_to<global_atomic>(bound.high, rounded_up(distance.high));
    raise_to<global_atomic>(bound.low, rounded_up(distance.low));
  }

 private:
  // Only the six leading bits stay. Ascending keys would otherwise need an atomic in every row.
  SAFE_NUMBERS_INLINE static std::uint64_t rounded_up(std::uint64_t x) {
    return x | ~std::uint64_t{0} >> 6 >> leading_zeros(x | 1);
  }
};

// Adds one key to each row's `words`, which start as zeros and make one long number, with the most
// significant first. The key's distance from `origin` goes to the bit `place` of that number, and a
// null sets the bit `null_place` instead.
struct pack_key {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint8_t> values, std::uint8_t type,
                  in<std::uint8_t> validity, std::uint8_t first_bit, bool descending,
                  raw::u128 origin, std::uint32_t place, std::uint32_t null_place,
                  std::uint32_t words, inout<std::uint64_t> packed) const {
    const std::uint64_t bit = first_bit + item[0];
    const bool is_null = validity.size() != 0 && (validity.data()[bit / 8] >> bit % 8 & 1) == 0;
    const any_value key = ordered_element(values, type, item[0]);
    any_value rest = is_null ? any_value{1} : descending ? origin - key : key - origin;
    const std::uint32_t start = is_null ? null_place : place;
    std::uint32_t shift = start % 64;
    for (std::uint32_t w = start / 64; w < words && rest != 0; ++w, shift = 0) {
      packed.data()[(item[0] + 1) * words - 1 - w] |= rest.low << shift;
      rest = rest >> static_cast<int>(64 - shift);
    }
  }
};

}  // namespace safe_numbers::builtin
