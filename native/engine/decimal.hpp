// Decimal arithmetic on unscaled values. Each function works from the exact result, however
// wide that is, and rounds once. The instructions of the same names in opcodes.hpp describe them.
#pragma once

#include <algorithm>
#include <cstdint>

#include "program.hpp"
#include "wide_integers.hpp"

namespace safe_sycl::engine {

enum class DecimalFault : std::uint8_t { fine, overflow, underflow, zero_divisor, inexact, nan };

struct DecimalResult {
  raw::i128 value;  // 0 or 1 for a comparison, and 0 after a fault
  DecimalFault fault;
};

// By how many places the instruction moves the decimal point, in either direction.
constexpr std::int64_t places_of(const Instruction& instruction) {
  return std::max(instruction.shift, -instruction.shift);
}

inline DecimalResult beyond(bool negative) {
  return {0, negative ? DecimalFault::underflow : DecimalFault::overflow};
}

template <class Unsigned>
DecimalResult fit(Unsigned size, bool negative, std::int64_t digits) {
  const auto low = resized<raw::u128>(size);
  const auto fitted = rules::from_magnitude<raw::i128>(low, negative);
  const bool too_long = digits != none && low >= power_of_ten<raw::u128>(digits);
  if (fitted.failed || too_long || resized<Unsigned>(low) != size) return beyond(negative);
  return {fitted.value, DecimalFault::fine};
}

template <class Unsigned>
DecimalResult round_quotient(const Instruction& instruction, Unsigned dividend, Unsigned divisor,
                             bool negative) {
  if (divisor == 1) return fit(dividend, negative, instruction.digits);
  const auto [whole, rest] = divide_wide(dividend, divisor);
  const bool away = rules::rounds_away(rounding_of(instruction), negative, whole, rest, divisor);
  const DecimalResult result = fit(whole + Unsigned{away ? 1 : 0}, negative, instruction.digits);
  const bool loses_digits = instruction.rounding == none && rest != 0;
  return loses_digits && result.fault == DecimalFault::fine
             ? DecimalResult{0, DecimalFault::inexact}
             : result;
}

template <class Unsigned>
DecimalResult scale_in(const Instruction& instruction, u256 a, raw::u128 b, raw::u128 c,
                       bool negative) {
  Unsigned dividend = resized<Unsigned>(a) * resized<Unsigned>(b);
  auto divisor = resized<Unsigned>(c);
  Unsigned& scaled = instruction.shift > 0 ? dividend : divisor;
  if (instruction.shift != 0) scaled = scaled * power_of_ten<Unsigned>(places_of(instruction));
  return round_quotient(instruction, dividend, divisor, negative);
}

// `Signed` must be wide enough for the rescaled operands and their sum.
template <class Signed>
DecimalResult decimal_in(const Instruction& instruction, Signed a, Signed b) {
  Signed& scaled = instruction.shift > 0 ? a : b;
  if (instruction.shift != 0) scaled = scaled * power_of_ten<Signed>(places_of(instruction));
  const auto number = [&](Signed x) {
    return fit(magnitude(x), is_negative(x), instruction.digits);
  };
  const auto condition = [](outcome<bool> x) {
    return DecimalResult{x.value ? 1 : 0, DecimalFault::fine};
  };
  switch (rule_of(instruction)) {
    case Rule::add:
      return number(a + b);
    case Rule::sub:
      return number(a - b);
    case Rule::mod:
      if (b == 0) return {0, DecimalFault::zero_divisor};
      return fit(divide_wide(magnitude(a), magnitude(b)).remainder, is_negative(a),
                 instruction.digits);
    case Rule::least:
      return number(rules::least::apply(a, b).value);
    case Rule::greatest:
      return number(rules::greatest::apply(a, b).value);
    case Rule::eq:
      return condition(rules::eq::apply(a, b));
    case Rule::ne:
      return condition(rules::ne::apply(a, b));
    case Rule::lt:
      return condition(rules::lt::apply(a, b));
    case Rule::le:
      return condition(rules::le::apply(a, b));
    case Rule::gt:
      return condition(rules::gt::apply(a, b));
    case Rule::ge:
      return condition(rules::ge::apply(a, b));
    default:
      // Program lets no other rule into a decimal instruction.
      __builtin_unreachable();
  }
}

inline DecimalResult decimal(const Instruction& instruction, raw::i128 a, raw::i128 b) {
  const int longest = bit_length(magnitude(a) | magnitude(b));
  if (longest + bits_in_power_of_ten(places_of(instruction)) < bits_of<raw::i128> - 2) {
    return decimal_in(instruction, a, b);
  }
  return decimal_in(instruction, raw::i256{a}, raw::i256{b});
}

// `a` may have up to 192 bits if `b` is 1, as the total in a mean does.
inline DecimalResult scale(const Instruction& instruction, raw::i256 a, raw::i128 b, raw::i128 c) {
  if (c == 0) return {0, DecimalFault::zero_divisor};
  const bool negative = (is_negative(a) != is_negative(b)) != is_negative(c);
  const u256 x = magnitude(a);
  const raw::u128 y = magnitude(b);
  const raw::u128 z = magnitude(c);
  const int added = bits_in_power_of_ten(places_of(instruction));
  const int needed = std::max(bit_length(x) + bit_length(y) + (instruction.shift > 0 ? added : 0),
                              bit_length(z) + (instruction.shift < 0 ? added : 0));
  if (needed < bits_of<raw::u128>) return scale_in<raw::u128>(instruction, x, y, z, negative);
  if (needed < bits_of<u256>) return scale_in<u256>(instruction, x, y, z, negative);
  return scale_in<u512>(instruction, x, y, z, negative);
}

// Narrows the value to i128. It fails if it does not fit that, or has more than the given `digits`.
inline DecimalResult within_digits(raw::i256 value, std::int64_t digits) {
  return fit(magnitude(value), is_negative(value), digits);
}

inline failure explain(DecimalFault fault) {
  switch (fault) {
    case DecimalFault::underflow:
      return {error_kind::underflow, "Underflow detected in decimal arithmetic"};
    case DecimalFault::zero_divisor:
      return {error_kind::divide_by_zero, "Division by zero in decimal arithmetic"};
    case DecimalFault::inexact:
      return {error_kind::domain, "Fraction lost in decimal conversion"};
    case DecimalFault::nan:
      return {error_kind::nan_operation, "NaN in decimal conversion"};
    case DecimalFault::overflow:
    case DecimalFault::fine:
      break;
  }
  return {error_kind::overflow, "Overflow detected in decimal arithmetic"};
}

}  // namespace safe_sycl::engine
