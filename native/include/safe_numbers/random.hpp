// Uniform random integers of any safe integer type, for the host:
//
//   std::mt19937_64 engine{seed};
//   uniform_int_distribution<u128> any;
//   uniform_int_distribution die{u8{1}, u8{6}};
#pragma once

#include <cstdint>
#include <limits>
#include <random>
#include <safe_numbers/detail/evaluate.hpp>
#include <safe_numbers/detail/rules/multiples.hpp>
#include <safe_numbers/limits.hpp>

namespace safe_numbers {
namespace detail {

// From 0 to `top` inclusive.
template <raw_unsigned T, class Engine>
T draw_up_to(T top, Engine& engine) {
  using draw = std::uniform_int_distribution<std::uint64_t>;
  if constexpr (is_wide<T>) {
    if (top.high == 0) return draw_up_to(top.low, engine);
    // Drawing both limbs again keeps the odds even, and at least half of all draws are kept.
    for (;;) {
      const std::uint64_t high = draw{0, top.high}(engine);
      const T candidate{high, draw{}(engine)};
      if (candidate <= top) return candidate;
    }
  } else {
    return static_cast<T>(draw{0, top}(engine));
  }
}

}  // namespace detail

template <detail::safe_integer T>
class uniform_int_distribution {
 public:
  using result_type = T;

  uniform_int_distribution() : uniform_int_distribution(std::numeric_limits<T>::min()) {}

  // Both ends are included.
  explicit uniform_int_distribution(T low, T high = std::numeric_limits<T>::max(),
                                    location where = {})
      : low_(low), high_(high) {
    detail::check(high < low, where, [] {
      return detail::failure{error_kind::invalid_argument,
                             "uniform_int_distribution requires min <= max"};
    });
  }

  template <std::uniform_random_bit_generator Engine>
  T operator()(Engine& engine) const {
    namespace rules = detail::rules;
    using basis = typename T::basis_type;
    // The distance and the sum may wrap a signed type; together they land within the ends.
    const basis distance = detail::inspect<rules::abs_diff>(low_, high_);
    const auto offset =
        detail::draw_up_to(static_cast<detail::unsigned_t<basis>>(distance), engine);
    return detail::from_raw<T>(
        rules::add::apply(detail::raw_of(low_), static_cast<basis>(offset)).value);
  }

  [[nodiscard]] T a() const { return low_; }
  [[nodiscard]] T b() const { return high_; }
  [[nodiscard]] T min() const { return low_; }
  [[nodiscard]] T max() const { return high_; }
  void reset() {}

  bool operator==(const uniform_int_distribution&) const = default;

 private:
  T low_;
  T high_;
};

}  // namespace safe_numbers
