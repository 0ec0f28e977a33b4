#include "exact_float.hpp"

#include <algorithm>

#include "../wide_integers.hpp"

namespace safe_sycl::engine {

void ExactFloat::add(double term) {
  const FloatParts parts = parts_of(term);
  add(parts.whole, parts.exponent);
}

void ExactFloat::add_product(double a, double b) {
  const FloatParts x = parts_of(a);
  const FloatParts y = parts_of(b);
  add(multiply_whole(x.whole, y.whole), x.exponent + y.exponent);
}

void ExactFloat::add(raw::i128 whole, int exponent) {
  const auto place = static_cast<std::size_t>(exponent - lowest);
  const raw::u128 size = magnitude(whole);
  const std::int64_t sign = is_negative(whole) ? -1 : 1;
  std::size_t digit = place / digit_bits;
  for (const std::uint64_t piece : {lower_half(size.low), upper_half(size.low),
                                    lower_half(size.upper()), upper_half(size.upper())}) {
    const std::uint64_t shifted = piece << place % digit_bits;
    digits_[digit] += sign * static_cast<std::int64_t>(lower_half(shifted));
    digits_[++digit] += sign * static_cast<std::int64_t>(upper_half(shifted));
  }
  if (++terms_ == std::uint32_t{1} << 28) carry();
}

void ExactFloat::merge(ExactFloat other) {
  other.carry();
  for (std::size_t i = 0; i < digit_count; ++i) digits_[i] += other.digits_[i];
  carry();
}

// Brings each digit into the range 0 to 2^32 - 1, except the highest, which holds the sign.
void ExactFloat::carry() {
  for (std::size_t i = 0; i + 1 < digit_count; ++i) {
    digits_[i + 1] += digits_[i] >> digit_bits;
    digits_[i] &= 0xffffffff;
  }
  terms_ = 0;
}

template <raw_float To>
To ExactFloat::rounded(std::uint64_t divisor) const {
  ExactFloat size = *this;
  size.carry();
  const bool negative = size.digits_.back() < 0;
  if (negative) {
    for (std::int64_t& digit : size.digits_) digit = -digit;
    size.carry();
  }
  // The leading digits are enough for more than 64 bits of the quotient.
  u256 leading = 0;
  std::size_t left = digit_count;
  while (left > 0 && size.digits_[left - 1] == 0) --left;
  for (int taken = 0; taken < 6 && left > 0; ++taken) {
    leading = leading << digit_bits | u256{size.digits_[--left]};
  }
  const auto [quotient, rest] = divide(leading, u256{divisor});
  const bool inexact = rest != 0 || std::any_of(size.digits_.begin(), size.digits_.begin() + left,
                                                [](std::int64_t digit) { return digit != 0; });
  return std::bit_cast<To>(nearest_bits<To>(
      {quotient | u256{inexact ? 1 : 0}, lowest + digit_bits * static_cast<int>(left), negative}));
}

template float ExactFloat::rounded<float>(std::uint64_t) const;
template double ExactFloat::rounded<double>(std::uint64_t) const;

}  // namespace safe_sycl::engine
