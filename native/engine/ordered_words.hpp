// Turns keys into unsigned words that compare as the keys do, so that sorting and indexing need to
// know nothing of signs or floats. Two keys are the same just when their words are.
#pragma once

#include <cstdint>

#include "types.hpp"

namespace safe_sycl::engine {

// `bits` are those of a T, so that a float needs no float arithmetic. -0 gives the word of 0, and
// every NaN the greatest word. To descend, invert the word's bits.
template <class T>
constexpr unsigned_t<T> ordered_bits(unsigned_t<T> bits) {
  using Word = unsigned_t<T>;
  if constexpr (raw_float<T>) {
    const Word magnitude = bits & ~sign_mask<T>;
    const Word word = bits == magnitude ? sign_mask<T> + magnitude : sign_mask<T> - magnitude;
    return magnitude > infinity_bits<T> ? ~Word{0} : word;
  } else {
    return static_cast<Word>(bits ^ static_cast<Word>(min_of<T>));
  }
}

template <class T>
constexpr unsigned_t<T> ordered_bits(unsigned_t<T> bits, bool descending) {
  const unsigned_t<T> word = ordered_bits<T>(bits);
  return descending ? static_cast<unsigned_t<T>>(~word) : word;
}

}  // namespace safe_sycl::engine
