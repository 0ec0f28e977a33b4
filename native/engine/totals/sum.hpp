// Sums and means. The state is the exact sum, which is rounded or checked only when it is finished.
#pragma once

#include <type_traits>
#include <utility>

#include "../decimal.hpp"
#include "exact_float.hpp"
#include "state.hpp"

namespace safe_sycl::engine {

struct IntegerSum {
  static constexpr Partial partial = Partial::integer_sum;

  raw::i256 sum{0};

  static bool gives(const Instruction& instruction) {
    const auto [op, type] = std::pair(instruction.op, instruction.type);
    return op == Op::exact_sum || (op == Op::sum && type == Type::i128) ||
           (op == Op::mean && (type == Type::i128 || type == Type::f64));
  }

  void add(const raw::i256& term) { sum = sum + term; }
  void merge(const IntegerSum& other) { add(other.sum); }
  void absorb(const PartialTotals& partials, std::size_t entry) {
    add(partials.number<raw::i256>(entry));
  }

  TotalState finish(const Instruction& instruction, std::uint64_t count, std::byte* out) const {
    static_assert(sizeof(raw::i512) == exact_total_bytes);
    if (instruction.op == Op::exact_sum) return give(raw::i512{sum}, out);
    if (instruction.type == Type::f64) return give(nearest_quotient<double>(sum, count), out);
    const DecimalResult result = instruction.op == Op::sum ? within_digits(sum, instruction.digits)
                                                           : scale(instruction, sum, 1, count);
    return result.fault == DecimalFault::fine ? give(result.value, out)
                                              : out_of_range_total(is_negative(sum));
  }
};

// Calls visit(digit, exponent) for each term, digit * 2^exponent, of a partial total of floats.
template <class Visit>
void for_each_float_digit(const PartialTotals& partials, std::size_t entry, Visit visit) {
  for (std::size_t k = partials.words; k-- > 0;) {
    const std::int64_t digit = partials.digit(entry, k);
    const auto place = static_cast<int>(partials.skipped_digits + k);
    if (digit != 0) visit(digit, lowest_float_digit + 32 * place);
  }
}

// Finishes a sum or a mean of floats. `exact` is an ExactFloat, or anything with its rounded().
template <class Exact>
TotalState finish_floats(const Exact& exact, const Instruction& instruction, std::uint64_t count,
                         std::byte* out) {
  const std::uint64_t divisor = instruction.op == Op::mean ? count : 1;
  const auto give_finite = [&](auto value) {
    return is_finite(value) ? give(value, out) : out_of_range_total(value < 0);
  };
  return instruction.type == Type::f32 ? give_finite(exact.template rounded<float>(divisor))
                                       : give_finite(exact.template rounded<double>(divisor));
}

struct FloatSum {
  static constexpr Partial partial = Partial::float_total;

  ExactFloat sum;

  static bool gives(const Instruction& instruction) {
    return (instruction.op == Op::sum && is_float(instruction.type)) ||
           (instruction.op == Op::mean && instruction.type == Type::f64);
  }

  void add(double term) { sum.add(term); }
  void merge(const FloatSum& other) { sum.merge(other.sum); }
  void absorb(const PartialTotals& partials, std::size_t entry) {
    for_each_float_digit(partials, entry,
                         [&](std::int64_t digit, int exponent) { sum.add(digit, exponent); });
  }

  TotalState finish(const Instruction& instruction, std::uint64_t count, std::byte* out) const {
    return finish_floats(sum, instruction, count, out);
  }
};

template <class T>
using Sum = std::conditional_t<raw_float<T>, FloatSum, IntegerSum>;

}  // namespace safe_sycl::engine
