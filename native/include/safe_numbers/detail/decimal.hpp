// Exact conversion between floats and decimal digits, by long multiplication and division. Slow,
// but it needs no table, no heap and no float arithmetic, so a kernel can run it.
#pragma once

#include <cstdint>
#include <safe_numbers/detail/float_bits.hpp>

namespace safe_numbers::detail {

// The non-negative number 0.d1d2d3... times 10^point, with no zero at either end of its digits.
template <raw_float T>
struct decimal {
  // Room for any value halfway between two floats. Digits beyond it can only break a tie.
  static constexpr int capacity = sizeof(T) == 4 ? 160 : 800;

  unsigned char digits[unsigned{capacity}] = {};
  int count = 0;
  int point = 0;
  bool cut_short = false;

  constexpr decimal() = default;

  // significand times 2^exponent
  constexpr decimal(std::uint64_t significand, int exponent) {
    prepend(significand);
    scale(exponent);
  }

  [[nodiscard]] constexpr int at(int place) const {
    return place >= 0 && place < count ? digits[place] : 0;
  }

  constexpr void append(int digit) {
    if (count < capacity) {
      digits[count++] = static_cast<unsigned char>(digit);
    } else if (digit != 0) {
      cut_short = true;
    }
  }

  // Multiplies by 2^exponent.
  constexpr void scale(int exponent) {
    constexpr int stride = 56;  // a digit shifted this far, and its carry, fit 64 bits
    trim();
    while (exponent != 0 && count != 0) {
      const int step = exponent > stride ? stride : exponent < -stride ? -stride : exponent;
      step > 0 ? shift_left(step) : shift_right(-step);
      exponent -= step;
      trim();
    }
  }

  // Whether the nearest number of `kept` digits, with ties to even, is the larger one.
  [[nodiscard]] constexpr bool rounds_up(int kept) const {
    if (at(kept) != 5) return at(kept) > 5;
    return count > kept + 1 || cut_short || at(kept - 1) % 2 != 0;
  }

  constexpr void round(int kept, bool up) {
    if (kept >= count) return;
    count = kept < 0 ? 0 : kept;
    cut_short = false;
    if (!up) return trim();
    while (count > 0 && digits[count - 1] == 9) --count;
    if (count > 0) {
      ++digits[count - 1];
    } else {
      prepend(1);
    }
  }

  constexpr void round(int kept) { round(kept, rounds_up(kept)); }

  // For two numbers that are not zero.
  friend constexpr bool operator<(const decimal& a, const decimal& b) {
    if (a.point != b.point) return a.point < b.point;
    int place = 0;
    while (place < b.count && a.at(place) == b.at(place)) ++place;
    return a.at(place) < b.at(place);
  }

 private:
  constexpr void trim() {
    while (count > 0 && digits[count - 1] == 0) --count;
  }

  constexpr void prepend(std::uint64_t leading) {
    int added = 0;
    for (std::uint64_t rest = leading; rest != 0; rest /= 10) ++added;
    for (; count + added > capacity; --count) cut_short = cut_short || digits[count - 1] != 0;
    for (int place = count - 1; place >= 0; --place) digits[place + added] = digits[place];
    for (int place = added - 1; place >= 0; --place, leading /= 10) {
      digits[place] = static_cast<unsigned char>(leading % 10);
    }
    count += added;
    point += added;
  }

  constexpr void shift_left(int bits) {
    std::uint64_t carry = 0;
    for (int place = count - 1; place >= 0; --place, carry /= 10) {
      carry += std::uint64_t{digits[place]} << bits;
      digits[place] = static_cast<unsigned char>(carry % 10);
    }
    prepend(carry);
  }

  // In place: the quotient's digits never overtake the dividend's.
  constexpr void shift_right(int bits) {
    const int length = count;
    std::uint64_t rest = 0;
    count = 0;
    for (int place = 0; place < length || rest != 0; ++place) {
      rest = rest * 10 + (place < length ? digits[place] : 0U);
      const auto digit = static_cast<int>(rest >> bits);
      rest &= (std::uint64_t{1} << bits) - 1;
      if (count == 0 && digit == 0) {
        --point;
      } else {
        append(digit);
      }
    }
  }
};

// The magnitude of a finite x, moved by `quarters` of the step to the next larger float.
template <raw_float T>
constexpr decimal<T> exact_decimal(T x, int quarters = 0) {
  constexpr std::uint64_t leading_one = std::uint64_t{1} << fraction_bits<T>;
  const std::uint64_t bits = magnitude_bits(x);
  const int stored = static_cast<int>(bits >> fraction_bits<T>);
  const auto significand =
      static_cast<std::int64_t>(bits % leading_one + (stored != 0 ? leading_one : 0));
  return {static_cast<std::uint64_t>(4 * significand + quarters),
          (stored != 0 ? stored : 1) - exponent_bias<T> - fraction_bits<T> - 2};
}

// The fewest digits that read back as x, and of those the nearest.
template <raw_float T>
constexpr decimal<T> shortest_decimal(T x) {
  const decimal<T> exact = exact_decimal(x);
  if (is_zero(x)) return exact;
  // Below a power of two, floats lie twice as close together.
  constexpr auto least_normal = unsigned_t<T>{1} << fraction_bits<T>;
  const auto bits = magnitude_bits(x);
  const decimal<T> low =
      exact_decimal(x, bits % least_normal == 0 && bits > least_normal ? -1 : -2);
  const decimal<T> high = exact_decimal(x, 2);
  const bool wins_ties = bits % 2 == 0;
  for (int kept = 1; kept < exact.count; ++kept) {
    for (int choice = 0; choice < 2; ++choice) {
      decimal<T> tried = exact;
      tried.round(kept, exact.rounds_up(kept) == (choice == 0));
      if (wins_ties ? !(tried < low) && !(high < tried) : low < tried && tried < high) return tried;
    }
  }
  return exact;
}

// The bits of the nearest float, which may be zero or infinity.
template <raw_float T>
constexpr unsigned_t<T> nearest_float_bits(decimal<T> number) {
  constexpr int far = std::numeric_limits<T>::max_exponent10 + 20;
  if (number.count == 0 || number.point < -far) return 0;
  if (number.point > far) return infinity_bits<T>;
  // Into [1/2, 1). Beyond 10^9 either way, a step of 2^27 cannot overshoot.
  int stored = exponent_bias<T> - 1;
  while (number.point != 0 || number.at(0) < 5) {
    const int size = number.point > 9 || number.point < -9 ? 27 : 1;
    const int step = number.point > 0 ? -size : size;
    number.scale(step);
    stored -= step;
  }
  if (stored > 2 * exponent_bias<T>) return infinity_bits<T>;
  number.scale(fraction_bits<T> + (stored < 1 ? stored : 1));
  number.round(number.point);
  unsigned_t<T> significand = 0;
  for (int place = 0; place < number.point; ++place) {
    significand = significand * 10 + static_cast<unsigned>(number.at(place));
  }
  // The leading one, and any carry from rounding, count into the exponent.
  return (static_cast<unsigned_t<T>>(stored < 1 ? 0 : stored - 1) << fraction_bits<T>)+significand;
}

}  // namespace safe_numbers::detail
