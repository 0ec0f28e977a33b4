// From an exact total, wherever it was added up, to the value that an instruction asks for.
#pragma once

#include <cstddef>
#include <cstdint>

#include "exact_float.hpp"
#include "program.hpp"

namespace safe_sycl::engine {

// The size of one result of a key or a total.
constexpr std::size_t result_bytes(const Instruction& instruction) {
  const bool exact = instruction.op == Op::exact_sum || instruction.op == Op::exact_dot;
  return exact ? exact_total_bytes : bytes_of(instruction.type);
}

// Each writes the result to `out`, or zero if there is none. `count` is how many values were added.
TotalState finish_total(const Instruction& instruction, const raw::i512& total, std::uint64_t count,
                        std::byte* out);
TotalState finish_total(const Instruction& instruction, const ExactFloat& total,
                        std::uint64_t count, std::byte* out);
// `value` is the sum or the mean itself.
TotalState finish_total(const Instruction& instruction, double value, std::uint64_t count,
                        std::byte* out);

}  // namespace safe_sycl::engine
