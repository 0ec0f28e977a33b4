// What totals need to know of floats: which they refuse, how they are ordered, and what an addition
// loses. The host and the kernels share these.
#pragma once

#include <bit>
#include <utility>

#include "../types.hpp"

namespace safe_sycl::engine {

// The rule of a total that refuses a NaN or an infinity. It fails as adding the value would.
template <class T>
struct finite_term {
  static outcome<T> apply(T x) { return rules::add::apply(T{0}, x); }
  static failure explain(T x) { return rules::add::explain(T{0}, x); }
};

// The rule of a total that refuses only a NaN.
template <class T>
struct ordered_term {
  static outcome<T> apply(T x) { return {x, is_nan(x)}; }
  static failure explain(T /*x*/) { return unordered<T>(); }
};

// An integer that compares as the values of T do, with -0 below +0 and NaNs beyond the infinities.
// For an integer type it is the value itself.
template <class T>
using ordered_t = integer_t<bits_of<T>, is_signed<T>>;

template <class T>
SAFE_NUMBERS_INLINE ordered_t<T> to_ordered(T x) {
  const auto bits = std::bit_cast<ordered_t<T>>(x);
  if constexpr (raw_float<T>) return bits < 0 ? bits ^ max_of<ordered_t<T>> : bits;
  return bits;
}

template <class T>
SAFE_NUMBERS_INLINE T from_ordered(ordered_t<T> bits) {
  // The mapping of bits is its own inverse.
  return std::bit_cast<T>(to_ordered(std::bit_cast<T>(bits)));
}

// Adds to `sum`, and returns exactly what rounding lost. That is not finite after an overflow.
template <raw_float T>
SAFE_NUMBERS_INLINE T add_and_lose(T& sum, T term) {
  const T before = std::exchange(sum, sum + term);
  const T taken = sum - before;
  return (before - (sum - taken)) + (term - taken);
}

}  // namespace safe_sycl::engine
