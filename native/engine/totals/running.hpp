// What a running sum (cumsum) holds from one row to the next, on the host and in the kernels.
#pragma once

#include <limits>
#include <utility>

#include "float_rules.hpp"

namespace safe_sycl::engine {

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

// add() returns true if the sum no longer fits. An integer sum then wraps, which is harmless: every
// earlier sum was exact, and only the first failure is reported.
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
  // The sum can overflow although before + x is finite, because it includes earlier rounding
  // errors.
  static failure explain(T before, T x) {
    return is_finite(x) ? out_of_range<T, rules::add::name>(is_negative(before + x))
                        : rules::add::explain(before, x);
  }
};

}  // namespace safe_sycl::engine
