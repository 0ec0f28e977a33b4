#include "totals_plan.hpp"

#include <algorithm>
#include <utility>

#include "../../engine/totals/families.hpp"

namespace safe_sycl::host {
namespace {

using namespace engine;

// The place of the tally for `total`, which is added unless there is one like it.
std::size_t share(std::vector<Tally>& tallies, const Program& program, const Instruction& total,
                  std::int64_t sink) {
  const auto found = std::ranges::find_if(tallies, [&](const Tally& known) {
    return family_of(known.op) == family_of(total.op) && known.a == total.a && known.b == total.b;
  });
  if (found != tallies.end()) return static_cast<std::size_t>(found - tallies.begin());
  const Type type = total.a != none ? program[total.a].type : total.type;
  tallies.push_back({total.op, total.a, total.b, type, sink, partial_of(program, total)});
  return tallies.size() - 1;
}

}  // namespace

TotalsPlan::TotalsPlan(const Program& program) {
  const std::vector<bool> nullable = program.nullable();
  for (std::int64_t sink = 0; std::cmp_less(sink, nullable.size()); ++sink) {
    const Instruction& instruction = program[sink];
    if (instruction.op == Op::key) {
      results.push_back({sink, keys.size()});
      keys.push_back(instruction.a);
    }
    if (!is_total(instruction.op)) continue;
    // Totals whose operands have no nulls all share one count of the rows.
    const bool has_nulls = nullable[static_cast<std::size_t>(sink)];
    const Instruction count{.op = Op::count,
                            .type = Type::i64,
                            .a = has_nulls ? instruction.a : none,
                            .b = has_nulls ? instruction.b : none};
    if (instruction.op == Op::count) {
      results.push_back({sink, share(tallies, program, count, sink)});
      continue;
    }
    results.push_back({sink, share(tallies, program, instruction, sink)});
    // A group has at least one row, so without nulls its total cannot be empty.
    const bool may_be_empty = has_nulls || !program.has(Op::key);
    if (may_be_empty || has_property(instruction.op, OpRow::needs_count))
      results.back().counts = share(tallies, program, count, sink);
  }
}

}  // namespace safe_sycl::host
