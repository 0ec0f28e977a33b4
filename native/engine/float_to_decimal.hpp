// Converts a float to a decimal. No float is exactly 19.99, and the nearest lies just below it, so
// rounding its exact value down would lose a cent. A float therefore counts as the decimal that it
// was most likely written as, where there is one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "decimal.hpp"
#include "float_parts.hpp"

namespace safe_sycl::engine {

// The number digits / 10^places.
struct ShortDecimal {
  u256 digits;
  std::int64_t places;  // `none` if there is no such decimal
};

// Of the decimals whose nearest float is size / 2^fraction, the one with the fewest places. If two
// have as few, there is no telling which was meant, and so none is given.
inline ShortDecimal shortest_decimal(std::uint64_t size, int fraction, bool gap_below_is_half,
                                     std::int64_t most_places) {
  // Counted in quarters of the float's last bit, since the midpoints between floats bound the
  // search.
  const int point = fraction + 2;
  const u256 one = u256{1} << point;
  u256 value = u256{size} << 2;
  u256 below = gap_below_is_half ? 1 : 2;
  u256 above = 2;
  const auto times_ten = [](u256 x) { return (x << 3) + (x << 1); };
  for (std::int64_t places = 0; places <= most_places; ++places) {
    const u256 rest = value & (one - 1);
    const bool can_go_down = rest < below;
    const bool can_go_up = one - rest < above;
    if (can_go_down && can_go_up) break;
    if (can_go_down || can_go_up) return {(value >> point) + u256{can_go_up ? 1 : 0}, places};
    value = times_ten(value);
    below = times_ten(below);
    above = times_ten(above);
  }
  return {0, none};
}

// The decimal of at most `most_places` that the float size / 2^fraction counts as.
inline ShortDecimal written_as(std::uint64_t size, int fraction, Type type,
                               std::int64_t most_places) {
  const bool is_f32 = type == Type::f32;
  const std::uint64_t leading_one = std::uint64_t{1}
                                    << (is_f32 ? fraction_bits<float> : fraction_bits<double>);
  const ShortDecimal found = shortest_decimal(size, fraction, size == leading_one, most_places);
  // Long decimals share a float, so the shortest is only a guess at which was meant. It must not
  // replace a float that is itself one of them, such as the f32 1048576.25.
  const int reliable_digits =
      is_f32 ? std::numeric_limits<float>::digits10 : std::numeric_limits<double>::digits10;
  const bool is_guess = found.digits >= power_of_ten<u256>(reliable_digits);
  const int exact_places = fraction - (bit_length(size & (0 - size)) - 1);
  return is_guess && exact_places <= most_places ? ShortDecimal{0, none} : found;
}

// `type` is that of the float.
inline DecimalResult float_to_decimal(const Instruction& instruction, FloatParts a, Type type) {
  if (a.nan) return {0, DecimalFault::nan};
  const std::uint64_t size = magnitude(a.whole);
  if (!a.finite || bit_length(size) + a.exponent >= bits_of<raw::i128>) return beyond(a.whole < 0);
  // size * 10^(shift + 1) has under 184 bits, so any longer shift leaves less than a quarter of the
  // last place, and gives the same result.
  const int fraction = std::clamp(-a.exponent, 0, 200);
  u256 dividend = u256{size} << std::max(a.exponent, 0);
  u256 divisor = u256{1} << fraction;
  std::int64_t shift = instruction.shift;
  const ShortDecimal written = written_as(size, fraction, type, shift + 1);
  if (fraction != 0 && written.places != none) {
    dividend = written.digits;
    divisor = written.places > shift ? 10 : 1;
    shift = std::max<std::int64_t>(shift - written.places, 0);
  }
  return round_quotient(instruction, dividend * power_of_ten<u256>(shift), divisor, a.whole < 0);
}

}  // namespace safe_sycl::engine
