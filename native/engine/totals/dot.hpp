// Sums of products. No product is rounded, and none can overflow the state.
#pragma once

#include <type_traits>

#include "state.hpp"
#include "sum.hpp"

namespace safe_sycl::engine {

struct IntegerDot {
  static constexpr Partial partial = Partial::integer_dot;

  raw::i512 sum{0};

  static bool gives(const Instruction& instruction) { return instruction.op == Op::exact_dot; }

  void add(const raw::i512& products) { sum = sum + products; }
  void merge(const IntegerDot& other) { add(other.sum); }
  void absorb(const PartialTotal& total) { add(total.number<raw::i512>()); }

  TotalState finish(const Instruction& /*instruction*/, std::uint64_t /*count*/,
                    std::byte* out) const {
    return give(sum, out);
  }
};

struct FloatDot : FloatSum {
  static bool gives(const Instruction& instruction) {
    return instruction.op == Op::dot && is_float(instruction.type);
  }

  void add(double a, double b) { sum.add_product(a, b); }
};

template <class T>
using Dot = std::conditional_t<raw_float<T>, FloatDot, IntegerDot>;

}  // namespace safe_sycl::engine
