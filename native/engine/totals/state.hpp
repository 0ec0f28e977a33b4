// What the families of totals have in common. A family is a template over the type of the operands,
// and is constrained to the types that it takes. It names a class, the state of one total in one
// group:
//
//   State()                          Starts a total of no values.
//   add(operands...)                 Adds one row. It must be safe for any bits, because the rows
//                                    that do not count are added to a spare state.
//   merge(other)                     Adds another state. Threads merge in no fixed order, so the
//                                    result must not depend on it.
//   finish(instruction, count, out)  Writes the result of `count` values, which is at least one.
//   static gives(instruction)        Whether finish() can make the result that is asked for.
//
// If the kernels can add the total up, the state also has `partial`, which names the form of their
// result, and absorb(total), which adds one. Otherwise a device leaves it to the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../format.hpp"
#include "../types.hpp"
#include "partial.hpp"

namespace safe_sycl::engine {

// The size of one result of a key or a total.
constexpr std::size_t result_bytes(const Instruction& instruction) {
  return has_property(instruction.op, OpRow::has_no_limit) ? exact_total_bytes
                                                           : bytes_of(instruction.type);
}

// For finish(): writes a result.
template <class T>
TotalState give(T value, std::byte* out) {
  std::memcpy(out, &value, sizeof value);
  return TotalState::present;
}

// For finish(): says that the result does not fit its type.
constexpr TotalState out_of_range_total(bool negative) {
  return negative ? TotalState::underflow : TotalState::overflow;
}

// Writes the result of a total of `count` values to `out`, or zeros if it is null or does not fit.
template <class State>
TotalState finish_total(const State& state, const Instruction& instruction, std::uint64_t count,
                        std::byte* out) {
  const TotalState result = count != 0 ? state.finish(instruction, count, out) : TotalState::null;
  if (result != TotalState::present) std::memset(out, 0, result_bytes(instruction));
  return result;
}

}  // namespace safe_sycl::engine
