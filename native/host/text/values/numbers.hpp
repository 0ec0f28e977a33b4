// Writes exact numbers as integers, decimals and floats. Nothing is wrapped, or rounded unasked.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "description.hpp"
#include "numerals.hpp"
#include "plain_numerals.hpp"

namespace safe_sycl::host::values {

template <class T, std::size_t Count>
constexpr std::array<T, Count> first_powers_of_ten() {
  std::array<T, Count> powers{1};
  for (std::size_t i = 1; i < Count; ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}

inline constexpr auto powers_of_ten = first_powers_of_ten<__uint128_t, 39>();
// These are the powers that a double holds exactly.
inline constexpr auto double_powers = first_powers_of_ten<double, 23>();

// How what is dropped from a number compares with half of the unit that is kept.
enum class Lost : std::uint8_t { nothing, below_half, half, above_half };

// What is lost with these digits, the first of which counts tenths of the unit.
Lost lost_with(std::string_view digits);

inline void write_bits(__uint128_t bits, std::size_t width, std::byte* out) {
  // A copy of a constant size is one instruction, where any other is a call.
  switch (width) {
    case 1:
      return void(std::memcpy(out, &bits, 1));
    case 2:
      return void(std::memcpy(out, &bits, 2));
    case 4:
      return void(std::memcpy(out, &bits, 4));
    case 8:
      return void(std::memcpy(out, &bits, 8));
    case 16:
      return void(std::memcpy(out, &bits, 16));
    default:
      return;
  }
}

// Writes a count of the target's units, if it fits.
inline Verdict write_units(bool negative, __uint128_t size, const Target& target, std::byte* out) {
  if (size > (negative ? target.most_negative : target.most_positive)) {
    return negative ? Verdict::below_minimum : Verdict::above_maximum;
  }
  write_bits(negative ? -size : size, target.width, out);
  return Verdict::value;
}

// The same, for a count from which something has been dropped.
Verdict write_rounded(bool negative, __uint128_t size, Lost lost, const Target& target,
                      std::byte* out);

// Writes a float that is nearest to any number that rounds to this double, and fails if no float
// is, or if it would be zero or infinite.
inline bool write_nearest(double number, std::size_t width, std::byte* out) {
  if (width == 8) {
    std::memcpy(out, &number, 8);
    return std::isfinite(number);
  }
  // Each midpoint of two f32 values is a double, so only on one can a second rounding go wrong.
  const bool is_midpoint = (std::bit_cast<std::uint64_t>(number) & 0x1fffffff) == 0x10000000;
  const bool is_normal = std::abs(number) >= std::numeric_limits<float>::min() &&
                         std::abs(number) <= std::numeric_limits<float>::max();
  if (is_midpoint || !(is_normal || number == 0)) return false;
  const auto nearest = static_cast<float>(number);
  std::memcpy(out, &nearest, 4);
  return true;
}

// Each of these fails for a number that takes more than one multiplication or division. That is
// left to `write_numeral`, as is every refusal.
inline bool write_plain_units(const PlainNumeral& numeral, const Target& target, std::byte* out) {
  const auto zeros = static_cast<std::size_t>(target.scale - numeral.places);
  if (zeros > 19) return false;
  const __uint128_t size =
      __uint128_t{numeral.digits} * static_cast<std::uint64_t>(powers_of_ten[zeros]);
  return write_units(numeral.negative, size, target, out) == Verdict::value;
}

inline bool write_plain_float(const PlainNumeral& numeral, const Target& target, std::byte* out) {
  if (numeral.digits > std::uint64_t{1} << 53) return false;
  // Both sides are exact, so the one division gives the nearest double.
  const double size =
      static_cast<double>(numeral.digits) / double_powers[static_cast<std::size_t>(numeral.places)];
  return write_nearest(numeral.negative ? -size : size, target.width, out);
}

Verdict write_numeral(Numeral& numeral, const Target& target, std::byte* out);

// Whether the float at `written` is exactly the whole number with these digits.
bool is_exactly(const std::byte* written, std::size_t width, std::string_view digits);

}  // namespace safe_sycl::host::values
