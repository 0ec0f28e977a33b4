#include "stores.hpp"

#include <utility>

#include "../../engine/geometry.hpp"

namespace safe_sycl::device {

Stores::Stores(Passes& passes, std::uint64_t written, bool may_write)
    : passes_(passes), written_(written), rows_(passes.piece.rows) {
  const Execution& execution = passes.space.execution();
  Lowering pass = passes.new_pass();
  if (may_write && !execution.program.has(Op::filter) && execution.record.skip_failures == 0) {
    add_stores(pass, {});
    pass.check_until(std::ssize(execution.program.code()));
    passes.launch(pass);
    passes.report();
    return;
  }
  pass.check_until(std::ssize(execution.program.code()));
  std::span<std::uint32_t> count;
  counted_ = passes.count_kept(pass, count);
  passes.report();
  rows_ = count[0];
}

// With no `position`, each row goes to its own place, and is checked just before.
void Stores::add_stores(Lowering& pass, const Operand& position) {
  Workspace& space = passes_.space;
  const Program& program = space.program();
  const bool in_place = position.id == no_step;
  const auto store = [&](const Operand& value, std::size_t bytes, Array array) {
    pass.add(in_place ? Function::store : Function::scatter, {value, position},
             static_cast<std::uint32_t>(bytes), {address_of(array)});
  };
  const auto store_bits = [&](const Operand& value, std::int64_t output) {
    store(value, 1, bitmaps_.emplace_back(Bits{space.temporary(rows_), output}).bytes);
  };
  for (std::int64_t at = 0; std::cmp_less(at, program.code().size()); ++at) {
    const Instruction& instruction = program[at];
    if (instruction.op == Op::apply && instruction.policy == Policy::overflowing) {
      const Array marks = passes_.beforehand[static_cast<std::size_t>(at)].marks;
      store_bits(pass.add(Function::inherit, {pass.load(Type::u8, marks), pass.value(at)}),
                 instruction.column);
    }
    if (instruction.op != Op::store && instruction.op != Op::store_bits) continue;
    if (in_place) pass.check_until(at + 1);
    const Operand value = pass.value(instruction.a);
    if (instruction.op == Op::store_bits) {
      store_bits(value, instruction.column);
    } else {
      const std::uint64_t unit = in_place ? chunk_length_for(space.on_nvidia(), 1) : 1;
      store(value, bytes_of(instruction.type),
            space.output(instruction.column, written_, rows_, unit));
    }
    if (instruction.validity != none)
      store_bits(pass.add(Function::inherit, {pass.constant(Type::u8, 1), value}),
                 instruction.validity);
  }
}

std::uint64_t Stores::finish() {
  Workspace& space = passes_.space;
  if (rows_ == 0 || space.program().outputs().empty()) return rows_;
  if (counted_.kept.address != nullptr) {
    Lowering pass = passes_.new_pass();
    const Operand position = pass.position(counted_);
    pass.add(Function::keep_present, {position});
    add_stores(pass, position);
    passes_.launch(pass);
  }
  for (const auto& [bytes, output] : bitmaps_) {
    const Array bitmap = space.output(output, written_, rows_);
    Call call = space.call("pack_bits");
    call.array("bytes", bytes).scalar("skipped", written_ % 8).array("bitmap", bitmap);
    call.launch(bitmap.bytes, 1);
  }
  space.write_back();
  space.stream().wait();
  return rows_;
}

}  // namespace safe_sycl::device
