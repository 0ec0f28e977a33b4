// Launches the kernels of kernels/lean.hpp and kernels/general.hpp.
#include <algorithm>
#include <array>

#include "../../engine/geometry.hpp"
#include "single.hpp"

namespace safe_sycl::device {
namespace {

// On a CPU, fewer work-items than this finish sooner than a second core could start.
constexpr std::uint64_t lean_group = 8192;

// Returns the size of the widest.
std::size_t give_operands(Call& call, const Instruction& step, Workspace& space) {
  constexpr std::array arrays{"a", "b", "c"};
  constexpr std::array scalars{"a_scalar", "b_scalar", "c_scalar"};
  const std::array operands{step.a, step.b, step.c};
  std::size_t widest = 0;
  for (std::size_t i = 0; i < operands.size() && operands.at(i) != none; ++i) {
    const Instruction& operand = space.program()[operands.at(i)];
    call.array(arrays.at(i), space.input(operand.op == Op::constant ? none : operand.column));
    call.scalar(scalars.at(i), constant_bits(operand));
    widest = std::max(widest, bytes_of(operand.type));
  }
  return widest;
}

void give_options(Call& call, const Single& single, Workspace& space) {
  const Program& program = space.program();
  const Instruction& step = program[single.main];
  const Instruction& sink = program[single.sink];
  const bool checked = step.policy == Policy::checked;
  std::int64_t bitmap = step.policy == Policy::overflowing ? step.column : none;
  if (checked && sink.op == Op::store) bitmap = sink.validity;
  const Array flags = space.output(bitmap, sizeof(std::uint32_t));
  space.stream().fill(flags.address, checked ? 0xff : 0, flags.bytes);

  const auto limit = [&](std::int64_t x) { return x != none ? constant_bits(program[x]) : 0; };
  give_nulls(call, single, space);
  call.scalar("count", space.execution().rows).array("flags", flags);
  call.scalar("policy", step.policy).scalar("mode", rounding_of(step));
  call.scalar("bounded", step.low != none ? 1 : 0);
  call.scalar("low", limit(step.low)).scalar("high", limit(step.high));
}

}  // namespace

Outcome run_elementwise(const Single& single, Workspace& space) {
  const Instruction& step = space.program()[single.main];
  const Instruction& sink = space.program()[single.sink];
  const bool lean = single.kind == Single::Kind::lean;
  Call call = space.call(single.kernel);
  const std::size_t widest = std::max(give_operands(call, step, space), bytes_of(step.type));
  call.array("result", space.output(sink.op == Op::store ? sink.column : none));
  if (!lean) give_options(call, single, space);
  const unsigned chunk = chunk_length_for(is_nvidia(space.info()), widest);
  call.launch(divide_up(space.execution().rows, chunk), lean ? lean_group : 1);
  return finish(call, single, space, {step.a, step.b, step.c});
}

}  // namespace safe_sycl::device
