#include "beforehand.hpp"

#include <cstring>
#include <utility>

#include "../../engine/status.hpp"
#include "../launches.hpp"

namespace safe_sycl::device {
namespace {

Array from(Array array, std::uint64_t offset) {
  return {array.address + offset, array.bytes - offset};
}

Array stored(Lowering& pass, const Operand& value, std::size_t bytes, Array array) {
  pass.add(Function::store, {value}, static_cast<std::uint32_t>(bytes), {address_of(array)});
  return array;
}

Array stored_status(Passes& passes, Lowering& pass, const Instruction& instruction) {
  const Operand status = pass.add(Function::status_of, {pass.with_all_statuses(instruction)});
  return stored(pass, status, 1, passes.space.temporary(passes.piece.rows));
}

Beforehand by_own_kernel(Passes& passes, const Instruction& instruction) {
  Workspace& space = passes.space;
  const Program& program = space.program();
  const std::uint64_t rows = passes.piece.rows;
  Lowering pass = passes.new_pass();
  std::array<Array, 3> arrays{};
  const std::array operands{instruction.a, instruction.b, instruction.c};
  for (std::size_t i = 0; i < operands.size() && operands.at(i) != none; ++i) {
    const Instruction& operand = program[operands.at(i)];
    // A rule's kernel takes a constant as a scalar.
    if (instruction.op == Op::apply && operand.op == Op::constant) continue;
    const std::size_t bytes = bytes_of(operand.type);
    arrays.at(i) = stored(pass, pass.value(operands.at(i)), bytes, space.temporary(rows * bytes));
  }
  Beforehand made{space.temporary(rows * bytes_of(instruction.type)),
                  stored_status(passes, pass, instruction)};
  passes.launch(pass);

  if (instruction.op != Op::decimal_to_float) made.marks = space.temporary(rows);
  if (instruction.op == Op::apply) {
    launch_rule(space, instruction, rows,
                {.operands = arrays, .result = made.values, .marks = made.marks});
    return made;
  }
  Call call = space.call(kernel_beforehand(program, instruction));
  call.array("a", arrays[0]).scalar("shift", instruction.shift).array("result", made.values);
  call.scalar("type", instruction.type);
  if (instruction.op == Op::float_to_decimal) {
    call.scalar("type", program[instruction.a].type).scalar("mode", instruction.rounding);
    call.scalar("digits", instruction.digits).array("marks", made.marks);
  }
  call.launch(rows, 1);
  return made;
}

std::optional<Beforehand> running_sum(Passes& passes, std::int64_t at, host::RunningState& state) {
  Workspace& space = passes.space;
  const Instruction& instruction = space.program()[at];
  const std::size_t bytes = bytes_of(instruction.type);
  const std::uint64_t rows = passes.piece.rows;
  Lowering pass = passes.new_pass();
  pass.check_until(at);
  // The rows that are not kept are not written, and so add nothing.
  const Array terms = stored(pass, pass.value(instruction.a), bytes, space.filled(rows * bytes));
  const Beforehand made{space.temporary(terms.bytes), stored_status(passes, pass, instruction)};
  passes.launch(pass);

  const std::size_t sum_bytes = scan_state_bytes(instruction.type);
  std::vector<std::uint64_t> words(divide_up(2 * sum_bytes, word_bytes));
  std::memcpy(words.data(), state.words.data(), sum_bytes);
  const Array sums = space.uploaded(words);
  const Call call = launch_scan(space, instruction.type, rows, {terms, made.values, sums});
  const auto after = space.download<std::byte>(sums);
  if (call.failure()) return std::nullopt;
  std::memcpy(state.words.data(), after.data() + sum_bytes, sum_bytes);
  return made;
}

Beforehand previous_values(Passes& passes, std::int64_t at, host::RunningState& state) {
  Workspace& space = passes.space;
  const Instruction& instruction = space.program()[at];
  const auto bytes = static_cast<std::uint32_t>(bytes_of(instruction.type));
  Lowering filters = passes.new_pass();
  filters.check_until(at);
  std::span<std::uint32_t> count;
  Beforehand made = passes.count_kept(filters, count);
  made.values = space.temporary((passes.piece.rows + 1) * bytes);
  made.status = space.temporary(passes.piece.rows + 1);
  Stream& stream = space.stream();
  stream.copy(made.values.address, space.uploaded(state.words.data(), bytes).address, bytes);
  stream.fill(made.status.address, state.status == present ? 0 : status_null, 1);

  Lowering pass = passes.new_pass();
  const Operand position = pass.position(made);
  pass.add(Function::keep_present, {position});
  const Operand value = pass.value(instruction.a);
  pass.add(Function::scatter, {value, position}, bytes, {address_of(from(made.values, bytes))});
  pass.add(Function::scatter, {pass.add(Function::status_of, {value}), position}, 1,
           {address_of(from(made.status, 1))});
  passes.launch(pass);

  stream.wait();
  const std::uint64_t last = count[0];
  const auto bits = space.download<std::byte>({made.values.address + last * bytes, bytes});
  const auto status = space.download<std::uint8_t>({made.status.address + last, 1});
  stream.wait();
  std::memcpy(state.words.data(), bits.data(), bytes);
  state.status = status[0] == 0 ? present : null;
  return made;
}

}  // namespace

std::string kernel_beforehand(const Program& program, const Instruction& instruction) {
  if (instruction.op == Op::decimal_to_float) return "decimal_as_float";
  if (instruction.op == Op::float_to_decimal) return "decimal_from_float";
  if (instruction.op == Op::apply)
    return rule_kernel(rule_of(instruction), program[instruction.a].type);
  return scan_kernel(instruction.op == Op::cumsum ? instruction.type : Type::u32);
}

bool compute_beforehand(Passes& passes, std::vector<host::RunningState>& states) {
  const Program& program = passes.space.program();
  auto state = states.begin();
  for (std::int64_t at = 0; std::cmp_less(at, program.code().size()); ++at) {
    const Instruction& instruction = program[at];
    if (!is_computed_beforehand(program, instruction)) continue;
    std::optional<Beforehand> made;
    if (instruction.op == Op::cumsum) {
      made = running_sum(passes, at, *state++);
    } else if (instruction.op == Op::previous) {
      made = previous_values(passes, at, *state++);
    } else {
      made = by_own_kernel(passes, instruction);
    }
    if (!made) return false;
    passes.beforehand[static_cast<std::size_t>(at)] = *made;
  }
  return true;
}

}  // namespace safe_sycl::device
