// What reductions and running sums accumulate, on a device and on the host that reads its partial
// results. A fold has add(operands...), merge(other) and carry(). A float fold also has spoiled(),
// which is true if it has met a bad element, and a `rule` that says what is bad.
#pragma once

#include <cstdint>
#include <limits>
#include <safe_numbers/detail/exact_sum.hpp>
#include <utility>

#include "types.hpp"

namespace safe_sycl::engine {

// Adds to `sum`, and returns exactly what rounding lost.
template <raw_float T>
SAFE_NUMBERS_INLINE T add_and_lose(T& sum, T term) {
  const T before = std::exchange(sum, sum + term);
  const T taken = sum - before;
  return (before - (sum - taken)) + (term - taken);
}

// A rounded sum, and the sum of all that rounding has lost.
template <raw_float T>
struct compensated {
  T sum = 0;
  T lost = 0;

  SAFE_NUMBERS_INLINE void add(T term, T term_lost) { lost += add_and_lose(sum, term) + term_lost; }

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
    const bool is_small = library::fabs(term) < large;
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

  [[nodiscard]] SAFE_NUMBERS_INLINE T value() const {
    if (scaled.sum == 0 && scaled.lost == 0) return small.sum + small.lost;
    // The parts are added at whichever of the two scales has room for them all.
    const bool fits = library::fabs(scaled.sum) < large / 2;
    const T up = fits ? scale : T{1};
    const T down = fits ? T{1} : 1 / scale;
    compensated<T> all{small.sum * down, small.lost * down};
    all.add(scaled.sum * up, scaled.lost * up);
    return (all.sum + all.lost) * (fits ? T{1} : scale);
  }
};

// A sum in three parts, of which only the last is ever rounded. The exact sum is within `doubt`
// times half an epsilon of theirs, so whoever reads them can tell whether they settle the result.
template <raw_float T>
struct bounded_sum {
  T sum = 0;
  T lost = 0;
  T rest = 0;
  T doubt = 0;

  SAFE_NUMBERS_INLINE void add(T term) { add_lost(add_and_lose(sum, term)); }
  SAFE_NUMBERS_INLINE void add_lost(T term) { add_rest(add_and_lose(lost, term)); }
  SAFE_NUMBERS_INLINE void add_rest(T term) {
    rest += term;
    doubt += library::fabs(rest);
  }
  SAFE_NUMBERS_INLINE void merge(const bounded_sum& other) {
    add(other.sum);
    add_lost(other.lost);
    add_rest(other.rest);
    doubt += other.doubt;
  }
  SAFE_NUMBERS_INLINE void carry() { lost = add_and_lose(sum, lost); }
  // Also true after a partial sum has overflowed.
  [[nodiscard]] bool spoiled() const { return !is_finite(sum); }
};

// An integer fold also has term(operands...), which is what add() adds.
template <class T>
struct sum : exact_sum<T> {
  SAFE_NUMBERS_INLINE static T term(T x) { return x; }
};

template <raw_float T>
struct sum<T> : bounded_sum<T> {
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
struct dot<T> : bounded_sum<T> {
  using rule = rules::mul;

  SAFE_NUMBERS_INLINE void add(T a, T b) {
    const T product = a * b;
    bounded_sum<T>::add(product);
    this->add_lost(library::fma(a, b, -product));
    // So close to zero, what the product lost may itself be too small to hold.
    constexpr T least = std::numeric_limits<T>::min();
    constexpr T tiny = 4 * least / std::numeric_limits<T>::epsilon();
    if (both(library::fabs(product) < tiny, both(a != 0, b != 0))) this->doubt += 2 * least;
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

  // From an element's bits to its key, and back.
  SAFE_NUMBERS_INLINE static key flip(key bits) {
    if constexpr (raw_float<T>) return bits < 0 ? bits ^ max_of<key> : bits;
    return bits;
  }
  SAFE_NUMBERS_INLINE void add(T x) {
    const key order = flip(std::bit_cast<key>(x));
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

// A work-group's partial result.
template <class Fold>
struct tally {
  std::uint64_t nulls = 0;
  Fold fold;

  SAFE_NUMBERS_INLINE void merge(const tally& other) {
    nulls += other.nulls;
    fold.merge(other.fold);
  }
};

// Integer sums may wrap: up to the first prefix that does not fit, the wrapped value is the exact
// one, and any failure found after that has a higher index.
template <class T>
struct running {
  T total{0};

  [[nodiscard]] T value() const { return total; }
  void merge(const running& other) { add(other.total); }
  SAFE_NUMBERS_INLINE bool add(T x) {
    const auto next = rules::add::apply(total, x);
    total = next.value;
    return next.failed;
  }
  static failure explain(T before, T x) { return rules::add::explain(before, x); }
};

template <raw_float T>
struct running<T> : float_sum<T> {
  SAFE_NUMBERS_INLINE bool add(T x) {
    float_sum<T>::add(x);
    this->carry();
    return !is_finite(this->value());
  }
  // What rounding lost earlier can tip the sum over although before + x is finite.
  static failure explain(T before, T x) {
    return is_finite(x) ? out_of_range<T, rules::add::name>(is_negative(before + x))
                        : rules::add::explain(before, x);
  }
};

}  // namespace safe_sycl::engine
