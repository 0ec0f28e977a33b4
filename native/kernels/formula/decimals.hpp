// The steps of decimal arithmetic that may need more than 128 bits, and the kernels that convert
// between decimals and floats. A step's result has at most 38 digits, and `fit` tests for fewer.
#pragma once

#include <cstdint>

#include "../../engine/float_to_decimal.hpp"
#include "../../engine/status.hpp"
#include "arithmetic.hpp"

namespace safe_numbers::builtin {

SAFE_NUMBERS_INLINE outcome<raw::i128> outcome_of(DecimalResult result) {
  return {result.value, result.fault != DecimalFault::fine};
}

[[gnu::noinline]] static outcome<raw::i128> any_decimal(raw::i128 a, raw::i128 b,
                                                        std::uint32_t rule, std::int32_t shift) {
  const Instruction instruction{.rule = rule, .shift = shift, .digits = most_digits};
  return outcome_of(decimal_in(instruction, raw::i256{a}, raw::i256{b}));
}

// The instruction `decimal`. The shape is its rule, and the word its shift.
SAFE_NUMBERS_INLINE Value aligned_decimal(const Given& in) {
  return computed(of_both(in), [&](unsigned r) {
    return any_decimal(raw::i128{in.a.rows[r]}, raw::i128{in.b.rows[r]}, in.step.shape,
                       static_cast<std::int32_t>(in.step.words[0]));
  });
}

// Divides by multiplying, as in Möller and Granlund's "Improved division by invariant integers".
// The divisor's top bit is set, the dividend's upper limb is less than it, and `inverse` is the
// lower limb of (2^128 - 1) / divisor.
SAFE_NUMBERS_INLINE quotient_and_remainder<raw::u64> divide_by_inverse(raw::u128 dividend,
                                                                       raw::u64 divisor,
                                                                       raw::u64 inverse) {
  const raw::u128 guess = whole_product(inverse, dividend.high) + dividend;
  raw::u64 quotient = guess.high + 1;
  raw::u64 rest = dividend.low - quotient * divisor;
  if (rest > guess.low) --quotient, rest += divisor;
  if (rest >= divisor) ++quotient, rest -= divisor;
  return {quotient, rest};
}

// `Signed` is as wide as `whole`, and has room for it.
template <class Signed>
SAFE_NUMBERS_INLINE outcome<Signed> rounded(unsigned_t<Signed> whole, raw::u64 rest, raw::u64 unit,
                                            bool negative, std::uint32_t mode) {
  whole += rules::rounds_away(static_cast<rounding>(mode), negative, whole, rest, unit) ? 1U : 0U;
  return {static_cast<Signed>(negative ? 0 - whole : whole), both(mode == no_rounding, rest != 0)};
}

[[gnu::noinline]] static outcome<raw::i128> wide_rounded_product(raw::i128 a, raw::i128 b,
                                                                 raw::u64 power, raw::u64 inverse,
                                                                 std::uint32_t mode) {
  constexpr auto limit = power_of_ten<raw::u128>(most_digits);
  const raw::u128 x = magnitude(a);
  const raw::u128 y = magnitude(b);
  // Neither upper limb exceeds 2^63, so the middle products and a carry fit 128 bits.
  const raw::u128 bottom = whole_product(x.low, y.low);
  const raw::u128 middle =
      whole_product(x.high, y.low) + whole_product(x.low, y.high) + bottom.high;
  const raw::u128 top = whole_product(x.high, y.high) + middle.high;

  const int shift = leading_zeros(power) & 63;
  const raw::u64 unit = power << shift;
  const raw::u128 lowest = raw::u128{middle.low, bottom.low} << shift;
  const auto upper = divide_by_inverse(
      {(raw::u128{top.low, middle.low} << shift).high, lowest.high}, unit, inverse);
  const auto lower = divide_by_inverse({upper.remainder, lowest.low}, unit, inverse);
  const raw::u128 whole{upper.quotient, lower.quotient};
  const auto made = rounded<raw::i128>(whole, lower.remainder, unit, is_negative(a ^ b), mode);
  return {made.value,
          made.failed || top >= power || whole >= limit || magnitude(made.value) >= limit};
}

[[gnu::noinline]] static outcome<raw::i128> any_scale(raw::i128 a, raw::i128 b, raw::i128 c,
                                                      std::int32_t shift, std::uint32_t mode) {
  const Instruction instruction{
      .rounding = mode == no_rounding ? none : mode, .shift = shift, .digits = most_digits};
  return outcome_of(scale(instruction, raw::i256{a}, b, c));
}

// Replaces each of `terms` by its product with factor(r). False if any does not fit.
template <class Factor>
SAFE_NUMBERS_INLINE bool multiply_narrow(std::array<raw::i64, rows_in_chunk>& terms,
                                         Factor factor) {
  return !in_any_row([&](unsigned r) {
    const raw::i128 product = whole_product(terms[r], factor(r));
    terms[r] = static_cast<raw::i64>(product);
    return !fits_i64(held(product));
  });
}

SAFE_NUMBERS_INLINE std::array<raw::i64, rows_in_chunk> narrowed(const Value& value) {
  std::array<raw::i64, rows_in_chunk> terms;
  each_row([&](unsigned r) { terms[r] = as<raw::i64>(value.rows[r]); });
  return terms;
}

// `a` times `b` over a power of ten. The shape is the rounding, plus `all_narrow` if both are known
// to fit an i64. The words are the power, (2^64 - 1) over it, and its inverse once it has been
// shifted to the top of a word.
SAFE_NUMBERS_INLINE Value rounded_product(const Given& in) {
  const std::uint32_t mode = in.step.shape & no_rounding;
  const raw::u64 power = in.step.words[0];
  auto over = narrowed(in.a);
  if (((in.step.shape & all_narrow) == 0 && !both(is_narrow(in.a), is_narrow(in.b))) ||
      !multiply_narrow(over, [&](unsigned r) { return as<raw::i64>(in.b.rows[r]); })) {
    return computed(of_both(in), [&](unsigned r) {
      return wide_rounded_product(raw::i128{in.a.rows[r]}, raw::i128{in.b.rows[r]}, power,
                                  in.step.words[2], mode);
    });
  }
  return computed(of_both(in), [&](unsigned r) {
    raw::u64 whole = sycl::mul_hi(magnitude(over[r]), in.step.words[1]);
    raw::u64 rest = magnitude(over[r]) - whole * power;
    if (rest >= power) ++whole, rest -= power;
    return rounded<raw::i64>(whole, rest, power, over[r] < 0, mode);
  });
}

// Any instruction `scale`, as a * c / b. The shape is as above, plus `has_factor` if there is a `c`
// and `scales_down` if the shift is negative. The words are the shift, and the power of ten that it
// stands for, or 0 if that exceeds an i64.
SAFE_NUMBERS_INLINE Value scaled_decimal(const Given& in) {
  const std::uint32_t mode = in.step.shape & no_rounding;
  const bool multiplies = (in.step.shape & has_factor) != 0;
  const auto power = [&](unsigned /*r*/) { return static_cast<raw::i64>(in.step.words[1]); };
  Value like = of_both(in);
  if (multiplies) like.inherit(in.c);

  auto over = narrowed(in.a);
  auto under = narrowed(in.b);
  bool narrow = (in.step.shape & all_narrow) != 0 ||
                (both(is_narrow(in.a), is_narrow(in.b)) && (!multiplies || is_narrow(in.c)));
  if (multiplies)
    narrow &= multiply_narrow(over, [&](unsigned r) { return as<raw::i64>(in.c.rows[r]); });
  narrow &= (in.step.shape & scales_down) != 0 ? multiply_narrow(under, power)
                                               : multiply_narrow(over, power);
  // The least i64 over -1 does not fit one.
  if (!narrow || power(0) == 0 ||
      in_any_row([&](unsigned r) { return over[r] == min_of<raw::i64>; })) {
    return computed(like, [&](unsigned r) {
      return any_scale(raw::i128{in.a.rows[r]}, raw::i128{multiplies ? in.c.rows[r] : 1},
                       raw::i128{in.b.rows[r]}, static_cast<std::int32_t>(in.step.words[0]), mode);
    });
  }
  return computed(like, [&](unsigned r) {
    const raw::u64 unit = std::max(magnitude(under[r]), raw::u64{1});
    const raw::u64 whole = magnitude(over[r]) / unit;
    const auto made = rounded<raw::i64>(whole, magnitude(over[r]) - whole * unit, unit,
                                        (over[r] ^ under[r]) < 0, mode);
    return outcome<raw::i64>{made.value, either(made.failed, under[r] == 0)};
  });
}

// These two are too long to be steps. `type` is that of the floats.
struct decimal_from_float {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint8_t> a, std::uint8_t type, std::int64_t shift,
                  std::int64_t mode, std::int64_t digits, out<raw::i128> result,
                  out<std::uint8_t> marks) const {
    const auto own = static_cast<Type>(type);
    const any_value bits = own == Type::f32 ? at_address<raw::u32>(address_of(a.data()))[item[0]]
                                            : at_address<raw::u64>(address_of(a.data()))[item[0]];
    const DecimalResult made = float_to_decimal(
        {.rounding = mode, .shift = shift, .digits = digits}, float_parts(bits, own), own);
    result.data()[item[0]] = made.value;
    marks.data()[item[0]] = made.fault != DecimalFault::fine ? row_failed : 0;
  }
};

struct decimal_as_float {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<raw::i128> a, std::uint8_t type, std::int64_t shift,
                  out<std::uint8_t> result) const {
    const ExactQuotient quotient =
        exact_quotient(raw::i256{a.data()[item[0]]}, power_of_ten<raw::u128>(shift));
    if (static_cast<Type>(type) == Type::f32) {
      at_address<raw::u32>(address_of(result.data()))[item[0]] = nearest_bits<float>(quotient);
    } else {
      at_address<raw::u64>(address_of(result.data()))[item[0]] = nearest_bits<double>(quotient);
    }
  }
};

}  // namespace safe_numbers::builtin
