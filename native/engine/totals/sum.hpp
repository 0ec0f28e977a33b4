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
  void absorb(const PartialTotal& total) { add(total.number<raw::i256>()); }

  TotalState finish(const Instruction& instruction, std::uint64_t count, std::byte* out) const {
    static_assert(sizeof(raw::i512) == exact_total_bytes);
    if (instruction.op == Op::exact_sum) return give(raw::i512{sum}, out);
    if (instruction.type == Type::f64) return give(nearest_quotient<double>(sum, count), out);
    return give_decimal(instruction.op == Op::sum ? within_digits(sum, instruction.digits)
                                                  : scale(instruction, sum, 1, count),
                        out);
  }

  TotalState give_decimal(DecimalResult result, std::byte* out) const {
    return result.fault == DecimalFault::fine ? give(result.value, out)
                                              : out_of_range_total(is_negative(sum));
  }
};

// Finishes a sum or a mean of floats. `exact` is an ExactFloat, or anything with its rounded().
template <class Exact>
TotalState finish_floats(const Exact& exact, const Instruction& instruction, std::uint64_t count,
                         std::byte* out) {
  const std::uint64_t divisor = instruction.op == Op::mean ? count : 1;
  // It goes by the bits, since some devices refuse a kernel that mentions a double.
  const auto give_finite = [&]<class T>(std::type_identity<T> /*type*/) {
    const unsigned_t<T> bits = bits_in(exact.template rounded<T>(divisor));
    if ((bits & ~sign_mask<T>) < infinity_bits<T>) return give(bits, out);
    return out_of_range_total(bits >= sign_mask<T>);
  };
  return instruction.type == Type::f32 ? give_finite(std::type_identity<float>{})
                                       : give_finite(std::type_identity<double>{});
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
  void absorb(const PartialTotal& total) {
    for (std::size_t k = 0; k < total.length; ++k) {
      if (total.words[k] != 0)
        sum.add(total.words[k], total.lowest_exponent + 64 * static_cast<int>(k));
    }
  }

  TotalState finish(const Instruction& instruction, std::uint64_t count, std::byte* out) const {
    return finish_floats(sum, instruction, count, out);
  }
};

template <class T>
using Sum = std::conditional_t<raw_float<T>, FloatSum, IntegerSum>;

}  // namespace safe_sycl::engine
