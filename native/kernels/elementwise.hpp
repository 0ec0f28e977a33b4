// What the kernels that apply one rule to every element share. An operand whose array is empty is
// the scalar beside it, so one kernel serves every mix of arrays and scalars.
//
// An Operation has `count`, operator()(index, operands...) giving an element_result, and explain().
#pragma once

#include <cstdint>
#include <type_traits>

#include "../engine/element_operation.hpp"
#include "chunk.hpp"

namespace safe_numbers::builtin {

template <unsigned N, class T>
SAFE_NUMBERS_INLINE chunk<T, N> operand(in<T> array, T scalar, std::size_t item) {
  if (array.size() != 0) return load<N>(array.data(), item);
  std::array<T, N> repeated;
  for (T& element : repeated) element = scalar;
  return chunk<T, N>::of(repeated);
}

// Kept out of line, so that the kernel holds its chunks in registers.
template <unsigned N, class Operation, class... T>
[[gnu::noinline]] void report_first(Operation operation, std::uint64_t first,
                                    chunk<T, N>... operands) {
#pragma nounroll
  for (unsigned k = 0; k < N && first + k < operation.count; ++k) {
    if (!operation(first + k, operands[k]...).failed) continue;
    return report_operands(true, {first + k}, operation.explain(operands[k]...), operands[k]...);
  }
}

// Returns a bit for each element that `operation` flagged. The operands are still at hand when a
// failure is reported, even if the result has just been written over them.
template <class R, unsigned N, class Operation, class... T>
SAFE_NUMBERS_INLINE std::uint32_t map_chunk(const Operation& operation, std::size_t item,
                                            out<R> result, chunk<T, N>... operands) {
  std::array<R, N> values;
  bool failed = false;
  std::uint32_t flagged = 0;
#pragma unroll
  for (unsigned k = 0; k < N; ++k) {
    const auto element = operation(item * N + k, operands[k]...);
    values[k] = element.value;
    failed = either(failed, element.failed);
    flagged |= std::uint32_t{element.flagged} << k;
  }
  if (Operation::always_stores || result.size() != 0) {
    store(result.data(), item, chunk<R, N>::of(values));
  }

  if constexpr (N == 1) {
    // Our work-groups are small, and narrow lane numbers leave the CPU more vector registers.
    position at = this_position();
    at.offset = static_cast<std::uint16_t>(at.offset);
    if (may_report(failed, at)) {
      report_operands(failed, at, operation.explain(operands[0]...), operands[0]...);
    }
  } else if (may_report(failed, {item * N})) {
    report_first(operation, item * N, operands...);
  }
  return flagged;
}

}  // namespace safe_numbers::builtin
