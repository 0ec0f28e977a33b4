#include "lookups.hpp"

#include <algorithm>

#include "beforehand.hpp"

namespace safe_sycl::device {

LookedUp indexes_looked_up(const Context& context, const Piece& rows) {
  const Program& program = context.execution.program;
  const auto is_worth_it = [&](const Instruction& lookup) {
    if (lookup.op != Op::lookup) return false;
    const auto input = static_cast<std::size_t>(lookup.column);
    const Column& table = rows.inputs[input];
    const auto reads_it_otherwise = [&](const Instruction& x) {
      return x.op != Op::lookup && has_property(x.op, OpRow::reads_table | OpRow::sink) &&
             x.column == lookup.column && x.op != Op::store && x.op != Op::store_bits;
    };
    return table.on_device &&
           extent_of(table, program.inputs()[input]).bytes > rows.rows * TableMirror::page_bytes &&
           std::ranges::none_of(program.code(), reads_it_otherwise);
  };
  if (std::ranges::none_of(program.code(), is_worth_it)) return {};

  Workspace space(context);
  Passes passes(space, rows);
  std::vector<host::RunningState> no_states;
  compute_beforehand(passes, no_states);
  Lowering pass = passes.new_pass();
  std::vector<std::pair<std::size_t, Array>> stored;
  for (const Instruction& lookup : program.code()) {
    if (!is_worth_it(lookup)) continue;
    const Array indexes = space.temporary(rows.rows * word_bytes);
    pass.add(Function::store, {pass.value(lookup.a)}, word_bytes, {address_of(indexes)});
    stored.emplace_back(lookup.column, indexes);
  }
  passes.launch(pass);

  LookedUp found;
  for (const auto& [input, array] : stored) {
    const std::span<const std::uint64_t> indexes = space.download<std::uint64_t>(array);
    space.stream().wait();
    found[input].insert(found[input].end(), indexes.begin(), indexes.end());
  }
  return found;
}

}  // namespace safe_sycl::device
