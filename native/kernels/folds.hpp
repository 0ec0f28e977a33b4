// What reductions accumulate. A fold has add(operands...), merge(other) and carry(); a float fold
// also has spoiled(), true once it has met a bad element, and a `rule` that says what is bad.
// lib/api/totals.ts reads these structs.
#pragma once

#include <cstdint>
#include <safe_numbers/detail/exact_sum.hpp>
#include <utility>

#include "chunk.hpp"

namespace safe_numbers::builtin {

// A rounded sum, and the sum of all that rounding has lost.
template <raw_float T>
struct compensated {
  T sum = 0;
  T lost = 0;

  SAFE_NUMBERS_INLINE void add(T term, T term_lost) {
    const T next = sum + term;
    const T taken = next - sum;
    lost += (sum - (next - taken)) + (term - taken) + term_lost;
    sum = next;
  }

  // `lost` is only a plain sum, so over a long run it has to be folded back while it is small.
  SAFE_NUMBERS_INLINE void carry() { add(std::exchange(lost, T{0}), -T{0}); }
};

// Terms near the top of the range are summed apart, scaled down, so that no partial sum overflows
// and the order of addition cannot decide whether the total does.
template <raw_float T>
struct float_sum {
  static constexpr T scale = T{0x1p48F};
  static constexpr T large = std::numeric_limits<T>::max() / scale;
  compensated<T> small;
  compensated<T> scaled;

  SAFE_NUMBERS_INLINE void add(T term, T term_lost = -T{0}) {
    const bool is_small = sycl::fabs(term) < large;
    small.add(is_small ? term : T{0}, is_small ? term_lost : -T{0});
    scaled.add(is_small ? T{0} : term * (1 / scale), is_small ? -T{0} : term_lost * (1 / scale));
  }
  SAFE_NUMBERS_INLINE void merge(const float_sum& other) {
    small.add(other.small.sum, other.small.lost);
    scaled.add(other.scaled.sum, other.scaled.lost);
    carry();
  }
  SAFE_NUMBERS_INLINE void carry() {
    small.carry();
    scaled.carry();
  }
  [[nodiscard]] bool spoiled() const { return !is_finite(scaled.sum); }

  [[nodiscard]] SAFE_NUMBERS_INLINE T value() const {
    if (scaled.sum == 0 && scaled.lost == 0) return small.sum + small.lost;
    const T top = scaled.sum + scaled.lost;
    if (sycl::fabs(top) < large / 2) return top * scale + (small.sum + small.lost);
    return (top + (small.sum + small.lost) * (1 / scale)) * scale;
  }
};

// An integer fold also has term(operands...), which is what add() adds.
template <class T>
struct sum : exact_sum<T> {
  SAFE_NUMBERS_INLINE static T term(T x) { return x; }
};

template <raw_float T>
struct sum<T> : float_sum<T> {
  struct rule {
    static outcome<T> apply(T x) { return rules::add::apply(T{0}, x); }
    static failure explain(T x) { return rules::add::explain(T{0}, x); }
  };
};

template <class T>
struct dot : exact_sum<double_width_t<T>> {
  SAFE_NUMBERS_INLINE static auto term(T a, T b) { return multiply_whole(a, b); }
  SAFE_NUMBERS_INLINE void add(T a, T b) { exact_sum<double_width_t<T>>::add(term(a, b)); }
};

template <raw_float T>
struct dot<T> : float_sum<T> {
  using rule = rules::mul;

  SAFE_NUMBERS_INLINE void add(T a, T b) {
    const T product = a * b;
    float_sum<T>::add(product, sycl::fma(a, b, -product));
  }
};

// Floats are held as integers that order as they do, with -0 below +0 and NaNs beyond infinity.
template <class T>
struct extremes {
  using key = integer_t<bits_of<T>, is_signed<T>>;
  key least = max_of<key>;
  key greatest = min_of<key>;

  struct rule {
    static outcome<T> apply(T x) { return {x, is_nan(x)}; }
    static failure explain(T /*x*/) { return unordered<T>(); }
  };

  SAFE_NUMBERS_INLINE void add(T x) {
    auto order = std::bit_cast<key>(x);
    if constexpr (raw_float<T>) order = order < 0 ? order ^ max_of<key> : order;
    merge({order, order});
  }
  SAFE_NUMBERS_INLINE void merge(const extremes& other) {
    least = other.least < least ? other.least : least;
    greatest = greatest < other.greatest ? other.greatest : greatest;
  }
  void carry() {}
  [[nodiscard]] bool spoiled() const
    requires raw_float<T>
  {
    constexpr auto infinity = static_cast<key>(infinity_bits<T>);
    return either((least < ~infinity), (greatest > infinity));
  }
};

}  // namespace safe_numbers::builtin
