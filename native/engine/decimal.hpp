// The rules of decimal arithmetic, on unscaled values. Each works from the exact result, however
// wide that is, and rounds once. The instructions of the same names in format.hpp describe them.
#pragma once

#include <cstdint>

#include "program.hpp"
#include "wide_integers.hpp"

namespace safe_sycl::engine {

enum class DecimalFault : std::uint8_t { fine, overflow, underflow, zero_divisor, inexact, nan };

struct DecimalResult {
  raw::i128 value;  // 0 or 1 for a comparison, and 0 after a fault
  DecimalFault fault;
};

DecimalResult decimal(const Instruction& step, raw::i128 a, raw::i128 b);
// `a` may have up to 192 bits if `b` is 1, as the total in a mean does.
DecimalResult scale(const Instruction& step, raw::i256 a, raw::i128 b, raw::i128 c);
DecimalResult float_to_decimal(const Instruction& step, double a);

// With no limit on the digits, the value must only fit i128.
DecimalResult within_digits(raw::i256 value, std::int64_t digits);

failure explain(DecimalFault fault);

}  // namespace safe_sycl::engine
