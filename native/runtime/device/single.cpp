#include "single.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

namespace safe_sycl::device {
namespace {

bool is_column(const Instruction& step) {
  return step.op == Op::load || step.op == Op::load_masked;
}

bool is_one_run_of_whole_arrays(const Execution& execution) {
  return execution.segments.size() == 1 && !execution.carry &&
         execution.record.skip_failures == 0 && execution.record.last != 0 &&
         std::ranges::all_of(execution.inputs, [](const InputRecord& x) { return x.start == 0; });
}

std::optional<Single> as_elementwise(const Program& program, Single single) {
  const Instruction& step = program[single.main];
  const Instruction& sink = program[single.sink];
  const bool stores = sink.op == Op::store;
  if ((!stores && sink.op != Op::check) || sink.a != single.main ||
      (stores && (sink.validity != none) != (step.policy == Policy::checked))) {
    return std::nullopt;
  }
  const Type type = program[step.a].type;
  const Signature& signature = signature_of(rule_of(step), type);
  // The lean kernels ask for a vector width, which the CPU driver refuses if it was given another.
  const bool lean = signature.lean && stores && step.policy == Policy::throwing &&
                    step.low == none && single.nulls == nullptr &&
                    std::getenv("CL_CONFIG_CPU_VECTORIZER_MODE") == nullptr;
  single.kind = lean ? Single::Kind::lean : Single::Kind::general;
  single.kernel = std::string(signature.name) + '_' + name_of_type(type) + (lean ? "_lean" : "");
  return single;
}

// The kernel lets a null add nothing, and gives it the sum so far.
std::optional<Single> as_scan(const Program& program, std::span<const std::int64_t> work,
                              Single single) {
  single.main = work[work.size() - 2];
  const Instruction& step = program[single.main];
  const Instruction& term = program[step.a];
  const Instruction& sink = program[single.sink];
  const bool nulls_are_zero = term.op == Op::coalesce && program[term.b].op == Op::constant &&
                              constant_bits(program[term.b]) == 0;
  single.operand = nulls_are_zero ? term.a : step.a;
  if (work.size() != (nulls_are_zero ? 3 : 2) || step.b != none || step.digits != none ||
      !is_column(program[single.operand]) || (single.nulls != nullptr && !nulls_are_zero) ||
      sink.op != Op::store || sink.a != single.main || sink.validity != none) {
    return std::nullopt;
  }
  single.kind = Single::Kind::scan;
  single.kernel = std::string("cumsum_") + name_of_type(step.type);
  return single;
}

std::optional<Single> as_reduction(const Program& program, std::span<const std::int64_t> work,
                                   Single single) {
  const Instruction& first = program[single.main];
  const auto is_alike = [&](std::int64_t other) {
    return program[other].op == first.op && program[other].a == first.a &&
           program[other].b == first.b;
  };
  if (first.op == Op::count || !std::ranges::all_of(work, is_alike) ||
      !is_column(program[first.a]) || (first.b != none && !is_column(program[first.b]))) {
    return std::nullopt;
  }
  const char* fold = first.b != none ? "dot_" : "sum_";
  if (first.op == Op::min || first.op == Op::max) fold = "extremes_";
  single.kind = Single::Kind::reduction;
  single.kernel = std::string(fold) + name_of_type(program[first.a].type);
  single.sink = single.main;
  return single;
}

}  // namespace

std::optional<Single> as_single(const Execution& execution) {
  if (!is_one_run_of_whole_arrays(execution)) return std::nullopt;
  const Program& program = execution.program;
  std::vector<std::int64_t> work;
  const Instruction* nulls = nullptr;
  for (std::int64_t i = 0; std::cmp_less(i, program.code().size()); ++i) {
    const Instruction& step = program[i];
    if (!is_column(step) && step.op != Op::constant) work.push_back(i);
    const bool has_nulls = is_column(step) && step.validity != none &&
                           execution.inputs[static_cast<std::size_t>(step.validity)].region != none;
    if (has_nulls && std::exchange(nulls, &step) != nullptr) return std::nullopt;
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

void give_nulls(Call& call, const Single& single, Workspace& space) {
  const bool any = single.nulls != nullptr;
  call.array("validity", space.input(any ? single.nulls->validity : none));
  call.scalar("masked", any && single.nulls->op == Op::load_masked ? 1 : 0);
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
  failure.instruction = static_cast<std::size_t>(single.main);
  failure.sink = static_cast<std::size_t>(single.sink);
  failure.kind = error->kind;
  failure.message = error->message;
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
