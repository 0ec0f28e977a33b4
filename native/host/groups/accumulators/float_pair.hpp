// A sum of floats held exactly in two doubles, as long as its bits fit them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "../../../engine/float_parts.hpp"
#include "../../../engine/totals/float_rules.hpp"
#include "../../../engine/wide_integers.hpp"

namespace safe_sycl::host {

using namespace engine;

struct FloatPair {
  double high = 0;
  double low = 0;

  // Adds the term, and returns what the pair could not hold, which is usually 0. The pair plus that
  // is exactly the old pair plus the term. A term that is not finite is returned as it is.
  SAFE_NUMBERS_INLINE double add(double term) {
    double new_high = high;
    double new_low = low;
    const double lost = add_and_lose(new_high, term);
    if (add_and_lose(new_low, lost) == 0) [[likely]] {
      *this = {new_high, new_low};
      return 0;
    }
    if (!is_finite(lost)) return term;
    high = new_high;
    return std::exchange(low, lost);
  }

  // Makes `high` the double nearest to the sum, which rounded() needs. If that would overflow, it
  // changes nothing and returns false.
  bool normalise() {
    double sum = high;
    const double rest = add_and_lose(sum, low);
    if (is_finite(rest)) *this = {sum, rest};
    return is_finite(rest);
  }

  // The nearest float to the sum over `divisor`, which is at most 2^53.
  template <raw_float To>
  [[nodiscard]] To rounded(std::uint64_t divisor) const {
    // In each of these cases, one operation of the processor is the only rounding.
    constexpr bool wide = std::is_same_v<To, double>;
    if (divisor == 1 && (wide || low == 0)) return static_cast<To>(high);
    if (wide && low == 0) return static_cast<To>(high / static_cast<double>(divisor));

    // The magnitude is counted in units of 2^-62 of the last place of `high`, rounded down.
    const bool negative = high < 0;
    const FloatParts upper = parts_of(negative ? -high : high);
    const FloatParts lower = parts_of(negative ? -low : low);
    const int exponent = upper.exponent - 62;
    const int raised = lower.whole != 0 ? std::max(lower.exponent - exponent, 0) : 0;
    const int dropped = std::clamp(exponent - lower.exponent, 0, 62);
    const auto units = static_cast<__uint128_t>((__int128_t{upper.whole} << 62) +
                                                (lower.whole << raised >> dropped));
    const __uint128_t quotient = units / divisor;
    const bool inexact =
        quotient * divisor != units || (lower.whole & ((std::int64_t{1} << dropped) - 1)) != 0;
    // An inexact quotient is made odd, so that it cannot be taken for a tie.
    const raw::u128 size{static_cast<std::uint64_t>(quotient >> 64),
                         static_cast<std::uint64_t>(quotient) | (inexact ? 1 : 0)};
    return std::bit_cast<To>(nearest_bits<To>({u256{size}, exponent, negative}));
  }
};

}  // namespace safe_sycl::host
