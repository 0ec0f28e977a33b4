#include "totals.hpp"

#include <cstring>

#include "decimal.hpp"

namespace safe_sycl::engine {
namespace {

static_assert(sizeof(raw::i512) == exact_total_bytes);

template <class T>
TotalState give(T value, std::byte* out) {
  std::memcpy(out, &value, sizeof value);
  return TotalState::present;
}

TotalState withhold(const Instruction& instruction, TotalState state, std::byte* out) {
  std::memset(out, 0, result_bytes(instruction));
  return state;
}

}  // namespace

TotalState finish_total(const Instruction& instruction, const raw::i512& total, std::uint64_t count,
                        std::byte* out) {
  if (count == 0) return withhold(instruction, TotalState::null, out);
  if (instruction.op != Op::sum && instruction.op != Op::mean) return give(total, out);
  const auto sum = resized<raw::i256>(total);
  if (instruction.type == Type::f64) return give(nearest_quotient<double>(sum, count), out);
  const DecimalResult result = instruction.op == Op::sum ? within_digits(sum, instruction.digits)
                                                         : scale(instruction, sum, 1, count);
  if (result.fault == DecimalFault::fine) return give(result.value, out);
  return withhold(instruction, is_negative(sum) ? TotalState::underflow : TotalState::overflow,
                  out);
}

TotalState finish_total(const Instruction& instruction, const ExactFloat& total,
                        std::uint64_t count, std::byte* out) {
  const std::uint64_t divisor = instruction.op == Op::mean && count != 0 ? count : 1;
  const double value = instruction.type == Type::f32 ? total.rounded<float>(divisor)
                                                     : total.rounded<double>(divisor);
  return finish_total(instruction, value, count, out);
}

TotalState finish_total(const Instruction& instruction, double value, std::uint64_t count,
                        std::byte* out) {
  if (count == 0) return withhold(instruction, TotalState::null, out);
  const bool single = instruction.type == Type::f32;
  if (single ? !is_finite(static_cast<float>(value)) : !is_finite(value)) {
    return withhold(instruction, value < 0 ? TotalState::underflow : TotalState::overflow, out);
  }
  return single ? give(static_cast<float>(value), out) : give(value, out);
}

}  // namespace safe_sycl::engine
