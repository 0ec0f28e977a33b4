#include "single.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "../engine/geometry.hpp"
#include "../engine/totals/families.hpp"
#include "launches.hpp"

namespace safe_sycl::device {
namespace {

bool is_column(const Instruction& instruction) {
  return instruction.op == Op::load || instruction.op == Op::load_masked;
}

bool is_one_run_of_whole_arrays(const Execution& execution) {
  return execution.segments.size() == 1 && !execution.carry &&
         execution.record.skip_failures == 0 && execution.record.last != 0 &&
         std::ranges::all_of(execution.inputs, [](const InputRecord& x) { return x.start == 0; });
}

std::optional<Single> as_elementwise(const Program& program, Single single) {
  const Instruction& instruction = program[single.main];
  const Instruction& sink = program[single.sink];
  const bool stores = sink.op == Op::store;
  if ((!stores && sink.op != Op::check) || sink.a != single.main ||
      (stores && (sink.validity != none) != (instruction.policy == Policy::checked))) {
    return std::nullopt;
  }
  const Type type = program[instruction.a].type;
  const Signature& signature = signature_of(rule_of(instruction), type);
  // The lean kernels ask for a vector width, which the CPU driver refuses if it was given another.
  const bool lean = signature.lean && stores && instruction.policy == Policy::throwing &&
                    instruction.low == none && single.nulls == nullptr &&
                    std::getenv("CL_CONFIG_CPU_VECTORIZER_MODE") == nullptr;
  single.kind = lean ? Single::Kind::lean : Single::Kind::general;
  single.kernel = rule_kernel(rule_of(instruction), type) + (lean ? "_lean" : "");
  return single;
}

// The kernel lets a null add nothing, and gives it the sum so far.
std::optional<Single> as_scan(const Program& program, std::span<const std::int64_t> work,
                              Single single) {
  single.main = work[work.size() - 2];
  const Instruction& instruction = program[single.main];
  const Instruction& term = program[instruction.a];
  const Instruction& sink = program[single.sink];
  const bool nulls_are_zero = term.op == Op::coalesce && program[term.b].op == Op::constant &&
                              constant_bits(program[term.b]) == 0;
  single.operand = nulls_are_zero ? term.a : instruction.a;
  if (work.size() != (nulls_are_zero ? 3 : 2) || instruction.b != none ||
      instruction.digits != none || !is_column(program[single.operand]) ||
      (single.nulls != nullptr && !nulls_are_zero) || sink.op != Op::store ||
      sink.a != single.main || sink.validity != none) {
    return std::nullopt;
  }
  single.kind = Single::Kind::scan;
  single.kernel = scan_kernel(instruction.type);
  return single;
}

// How the name of the total's own kernel starts, or null if it has none.
const char* reduction_kernel(const Program& program, const Instruction& total) {
  const std::optional<Partial> partial = partial_of(program, total);
  if (!partial) return nullptr;
  switch (*partial) {
    case Partial::integer_sum:
    case Partial::integer_dot:
    case Partial::float_total:
      return total.b != none ? "dot_" : "sum_";
    case Partial::min:
    case Partial::max:
      return "extremes_";
    case Partial::rows:
    case Partial::count:
    case Partial::first:
    case Partial::last:
      break;
  }
  return nullptr;
}

std::optional<Single> as_reduction(const Program& program, std::span<const std::int64_t> work,
                                   Single single) {
  const Instruction& first = program[single.main];
  const auto is_alike = [&](std::int64_t other) {
    return program[other].op == first.op && program[other].a == first.a &&
           program[other].b == first.b;
  };
  const char* const fold = reduction_kernel(program, first);
  if (fold == nullptr || !std::ranges::all_of(work, is_alike) || !is_column(program[first.a]) ||
      (first.b != none && !is_column(program[first.b]))) {
    return std::nullopt;
  }
  single.kind = Single::Kind::reduction;
  single.kernel = std::string(fold) + name_of_type(program[first.a].type);
  single.sink = single.main;
  return single;
}

Array result_of(const Single& single, Workspace& space) {
  const Instruction& sink = space.program()[single.sink];
  const std::uint64_t rows = space.execution().rows;
  Array result = space.output(sink.op == Op::store ? sink.column : none, 0, rows,
                              chunk_length_for(space.on_nvidia(), 1));
  result.bytes = std::min(result.bytes, rows * bytes_of(sink.type));
  return result;
}

Outcome run_elementwise(const Single& single, const Piece& piece, Workspace& space) {
  const Program& program = space.program();
  const Instruction& instruction = program[single.main];
  const Instruction& sink = program[single.sink];
  const auto operand = [&](std::int64_t x) {
    return space.input(piece, x != none && is_column(program[x]) ? program[x].column : none);
  };
  const bool checked = instruction.policy == Policy::checked;
  std::int64_t bitmap = instruction.policy == Policy::overflowing ? instruction.column : none;
  if (checked && sink.op == Op::store) bitmap = sink.validity;
  const Array flags = space.output(bitmap, 0, piece.rows, sizeof(std::uint32_t));
  if (bitmap != none) space.stream().fill(flags.address, checked ? 0xff : 0, flags.bytes);
  const RuleArrays arrays{{operand(instruction.a), operand(instruction.b), operand(instruction.c)},
                          result_of(single, space),
                          space.input(piece, single.validity()),
                          single.masked(),
                          flags};
  const Call call =
      launch_rule(space, instruction, piece.rows, arrays, single.kind == Single::Kind::lean);
  return finish(call, single, space, {instruction.a, instruction.b, instruction.c});
}

Outcome run_scan(const Single& single, const Piece& piece, Workspace& space) {
  const Type type = space.program()[single.main].type;
  const ScanArrays arrays{space.input(piece, space.program()[single.operand].column),
                          result_of(single, space),
                          space.filled(round_up(2 * scan_state_bytes(type), 8)),
                          space.input(piece, single.validity()), single.masked()};
  return finish(launch_scan(space, type, piece.rows, arrays), single, space,
                {single.main, single.main});
}

bool can_be_uploaded(std::span<const Region> regions, const DeviceInfo& device) {
  std::uint64_t bytes = 0;
  for (const Region& region : regions)
    bytes += region.block || device.shares_host_memory ? 0 : region.bytes;
  return bytes <= std::min(device.memory_bytes / 4, device.max_allocation_bytes);
}

}  // namespace

std::optional<Single> as_single(const Execution& execution, std::span<const Region> regions,
                                const DeviceInfo& device) {
  if (!is_one_run_of_whole_arrays(execution) || !can_be_uploaded(regions, device))
    return std::nullopt;
  const Program& program = execution.program;
  std::vector<std::int64_t> work;
  const Instruction* nulls = nullptr;
  for (std::int64_t i = 0; std::cmp_less(i, program.code().size()); ++i) {
    const Instruction& instruction = program[i];
    if (!is_column(instruction) && instruction.op != Op::constant) work.push_back(i);
    const bool has_nulls =
        is_column(instruction) && instruction.validity != none &&
        execution.inputs[static_cast<std::size_t>(instruction.validity)].region != none;
    if (has_nulls && std::exchange(nulls, &instruction) != nullptr) return std::nullopt;
  }
  if (work.empty()) return std::nullopt;
  const Instruction& first = program[work.front()];
  const auto is_nulls = [&](std::int64_t x) { return x != none && &program[x] == nulls; };
  if (nulls != nullptr && !is_nulls(first.a) && !is_nulls(first.b) && !is_nulls(first.c)) {
    return std::nullopt;
  }
  const Single single{{}, {}, work.front(), work.back(), first.a, nulls};
  if (is_total(first.op)) return as_reduction(program, work, single);
  if (work.size() == 2 && first.op == Op::apply) return as_elementwise(program, single);
  if (work.size() >= 2 && program[work[work.size() - 2]].op == Op::cumsum) {
    return as_scan(program, work, single);
  }
  return std::nullopt;
}

std::optional<Outcome> run_single(const Single& single, const Context& context) {
  const Pieces pieces(context.execution, context.regions, context.device);
  Workspace space(context);
  const Piece piece = space.bring(segment_piece(context.execution, pieces.regions(), 0), 1);
  if (single.kind == Single::Kind::reduction) return run_reduction(single, piece, space);
  return single.kind == Single::Kind::scan ? run_scan(single, piece, space)
                                           : run_elementwise(single, piece, space);
}

Outcome finish(const Call& call, const Single& single, Workspace& space,
               std::initializer_list<std::int64_t> operands) {
  space.write_back();
  Outcome outcome;
  outcome.rows = space.execution().rows;
  const std::optional<device_error> error = call.failure();
  if (!error) return outcome;
  RowFailure& failure = outcome.failures.emplace_back();
  failure.row = static_cast<std::uint64_t>(space.execution().record.first_row + error->index);
  failure.origin = failure.row;
  failure.instruction = static_cast<std::uint16_t>(single.main);
  failure.sink = static_cast<std::uint16_t>(single.sink);
  failure.kind = error->kind;
  outcome.kernel_message = std::make_shared<std::string>(error->message);
  failure.message = outcome.kernel_message->c_str();
  std::size_t from = 0;
  std::byte* to = failure.operands.data();
  for (const std::int64_t operand : operands) {
    if (operand == none) break;
    from += error->operands.copy(reinterpret_cast<char*>(to),
                                 bytes_of(space.program()[operand].type), from);
    to += RowFailure::operand_bytes;
  }
  return outcome;
}

}  // namespace safe_sycl::device
