#include "launches.hpp"

#include <algorithm>
#include <bit>

#include "../engine/geometry.hpp"
#include "../engine/totals/running.hpp"

namespace safe_sycl::device {

std::string rule_kernel(Rule rule, Type type) {
  return std::string(signature_of(rule, type).name) + '_' + name_of_type(type);
}

Call launch_rule(Workspace& space, const Instruction& instruction, std::uint64_t rows,
                 const RuleArrays& arrays, bool lean) {
  // On a CPU, fewer work-items than this finish sooner than a second core could start.
  constexpr std::uint64_t lean_group = 8192;
  constexpr std::array names{"a", "b", "c"};
  constexpr std::array scalars{"a_scalar", "b_scalar", "c_scalar"};
  const Program& program = space.program();
  const auto constant = [&](std::int64_t x) { return x != none ? constant_bits(program[x]) : 0; };

  Call call = space.call(rule_kernel(rule_of(instruction), program[instruction.a].type) +
                         (lean ? "_lean" : ""));
  const std::array operands{instruction.a, instruction.b, instruction.c};
  std::size_t widest = bytes_of(instruction.type);
  for (std::size_t i = 0; i < operands.size() && operands.at(i) != none; ++i) {
    call.array(names.at(i), arrays.operands.at(i)).scalar(scalars.at(i), constant(operands.at(i)));
    widest = std::max(widest, bytes_of(program[operands.at(i)].type));
  }
  call.array("result", arrays.result);
  if (!lean) {
    call.scalar("count", rows).array("flags", arrays.flags).array("marks", arrays.marks);
    call.array("validity", arrays.validity).scalar("masked", arrays.masked ? 1 : 0);
    call.scalar("policy", instruction.policy).scalar("mode", rounding_of(instruction));
    call.scalar("bounded", instruction.low != none ? 1 : 0);
    call.scalar("low", constant(instruction.low)).scalar("high", constant(instruction.high));
  }
  call.launch(divide_up(rows, chunk_length_for(space.on_nvidia(), widest)), lean ? lean_group : 1);
  return call;
}

std::string scan_kernel(Type type) { return std::string("cumsum_") + name_of_type(type); }

std::size_t scan_state_bytes(Type type) {
  return with_type(type, []<class T>(T /*type*/) { return sizeof(running<T>); });
}

Call launch_scan(Launcher& space, Type type, std::uint64_t rows, const ScanArrays& arrays) {
  const DeviceInfo& device = space.info();
  const bool floats = is_float(type);
  std::uint64_t group_size = floats ? 1 : 4;
  std::uint64_t groups = std::clamp<std::uint64_t>(rows >> 16, 1, 4 * device.compute_units);
  if (device.is_gpu) {
    group_size = std::bit_floor(std::min<std::uint64_t>(floats ? 64 : 256, device.max_group_size));
    groups = std::clamp<std::uint64_t>(rows >> 12, 1, floats ? 1024 : 4096);
  }
  const std::uint64_t tiles = floats ? groups * group_size : groups;

  Call call = space.call(scan_kernel(type));
  call.scalar("count", rows).array("a", arrays.values).array("result", arrays.result);
  call.array("validity", arrays.validity).scalar("masked", arrays.masked ? 1 : 0);
  call.array("state", arrays.state).local("shared", floats ? 1 : (scan_chunks + 2) * group_size);
  call.array("scratch",
             space.temporary(round_up((tiles + scan_blocks(tiles)) * scan_state_bytes(type), 8)));
  if (tiles > 1) call.scalar("phase", scan_phase::tiles).launch(groups * group_size, group_size);
  if (floats && tiles > scan_block)
    call.scalar("phase", scan_phase::blocks).launch(groups * group_size, group_size);
  call.scalar("phase", scan_phase::prefixes).launch(groups * group_size, group_size);
  return call;
}

}  // namespace safe_sycl::device
