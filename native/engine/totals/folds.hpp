// What one work-item accumulates in the kernel of a single total (kernels/reduction.hpp), in a form
// that suits a GPU's registers. A fold has add(operands...), merge(other) and carry(). A fold of
// floats also has spoiled(), which is true once it has met an element that its `rule` refuses.
#pragma once

#include <cstdint>
#include <limits>
#include <safe_numbers/detail/exact_sum.hpp>

#include "float_rules.hpp"

namespace safe_sycl::engine {

// A sum in three parts, of which only `rest` is ever rounded. The exact sum differs from the sum of
// the parts by at most `doubt` times half an epsilon, so the host can tell whether the parts are
// enough to round it correctly.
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
  // A partial sum that overflows spoils the fold too, although every element was finite.
  [[nodiscard]] bool spoiled() const { return !is_finite(sum); }
};

// An integer fold also has term(operands...), which is what add() adds.
template <class T>
struct sum : exact_sum<T> {
  SAFE_NUMBERS_INLINE static T term(T x) { return x; }
};

template <raw_float T>
struct sum<T> : bounded_sum<T> {
  using rule = finite_term<T>;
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
    // When a product is this close to zero, its rounding error may be too small for a float.
    constexpr T least = std::numeric_limits<T>::min();
    constexpr T tiny = 4 * least / std::numeric_limits<T>::epsilon();
    if (both(library::fabs(product) < tiny, both(a != 0, b != 0))) this->doubt += 2 * least;
  }
};

// The least and the greatest element, each as an ordered_bits.
template <class T>
struct extremes {
  using key = ordered_t<T>;
  using rule = ordered_term<T>;
  key least = max_of<key>;
  key greatest = min_of<key>;

  SAFE_NUMBERS_INLINE void add(T x) {
    const key order = to_ordered(x);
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

// A work-group's result: its fold, and how many nulls it skipped.
template <class Fold>
struct counted_fold {
  std::uint64_t nulls = 0;
  Fold fold;

  SAFE_NUMBERS_INLINE void merge(const counted_fold& other) {
    nulls += other.nulls;
    fold.merge(other.fold);
  }
};

}  // namespace safe_sycl::engine
