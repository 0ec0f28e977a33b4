// Each thread takes one share of the rows twice. The first time it computes only the running
// values, from nothing, which tells what the share does to each group. Those effects are chained in
// the order of the shares, and every share then runs the whole program from its true start.
//
// A failed row changes what comes after it, so any failure sends all the rows to one thread.
#include "running_shares.hpp"

#include <algorithm>
#include <utility>

#include "shares.hpp"

namespace safe_sycl::host {
namespace {

constexpr std::uint64_t least_rows_in_share = std::uint64_t{1} << 15;
// One thread chains the groups of all the shares, so it pays only if each group has several rows.
constexpr std::uint64_t least_rows_in_group = 8;
constexpr std::uint64_t few_threads = 3;

template <class Visit>
void for_each_operand(const Instruction& instruction, Visit visit) {
  for (const std::int64_t operand :
       {instruction.a, instruction.b, instruction.c, instruction.low, instruction.high}) {
    if (operand != none) visit(static_cast<std::size_t>(operand));
  }
}

// The program up to its last running value, with a constant in place of each instruction that
// cannot affect those. There is none if a share's effect would depend on the rows before it: where
// one running value affects another, or a sum of floats is rounded.
std::optional<Program> only_running_values(const Program& program) {
  std::vector<Instruction> code = program.code();
  while (!is_running(code.back().op)) code.pop_back();
  std::vector<bool> is_used(code.size());
  for (std::size_t i = code.size(); i-- > 0;) {
    Instruction& instruction = code[i];
    if (!is_used[i] && !is_running(instruction.op) && instruction.op != Op::filter) {
      instruction = {.op = Op::constant, .type = Type::u8};
      continue;
    }
    if (is_used[i] && is_running(instruction.op)) return std::nullopt;
    if (instruction.op == Op::cumsum && is_float(instruction.type)) return std::nullopt;
    // This policy writes to an output.
    if (instruction.policy == Policy::overflowing) return std::nullopt;
    for_each_operand(instruction, [&](std::size_t operand) { is_used[operand] = true; });
  }
  return Program(std::move(code), program.inputs().size(), 0);
}

// Whether all the rows can be taken again after some have been written and added up.
bool can_start_again(const Execution& execution, std::span<const Region> regions) {
  if (execution.carry && execution.program.has_totals()) return false;
  for (std::size_t i = 0; i < execution.inputs.size() && !execution.makes_outputs(); ++i) {
    if (execution.sharing(i, regions) != Sharing::apart) return false;
  }
  return true;
}

// Whether the values carry no failure, and have few enough groups for these rows.
bool can_be_chained(const RunningValues& values, std::uint64_t rows) {
  return std::ranges::all_of(values, [&](const auto& value) {
    return !value->carried.any() && value->groups() <= rows / least_rows_in_group;
  });
}

// Gives nothing if it is cancelled or meets a failure, even one that is hidden.
std::optional<Outcome> attempt(Execution execution, std::span<const Region> regions, Carry& carry,
                               std::span<const RunningValues> shares,
                               const std::atomic<bool>& cancelled) {
  execution.record.skip_failures = 0;
  Work work(execution, regions, carry, cancelled);
  Outcome outcome = run_in_shares(work, shares);
  const auto is_sound = [&](const RunningValues& values) {
    return can_be_chained(values, execution.rows / shares.size());
  };
  if (cancelled || !outcome.failures.empty() || !std::ranges::all_of(shares, is_sound))
    return std::nullopt;
  return outcome;
}

}  // namespace

std::optional<Outcome> run_running_shares(const Work& work, std::span<const Region> regions) {
  const Execution& execution = work.execution;
  Carry& carry = work.carry;
  const std::uint64_t count =
      std::min<std::uint64_t>(work.schedule.threads, execution.rows / least_rows_in_share);
  if (carry.running.empty() || count < 2 || !can_be_chained(carry.running, execution.rows) ||
      !can_start_again(execution, regions)) {
    return std::nullopt;
  }
  std::optional<Program> program = only_running_values(execution.program);
  if (!program) return std::nullopt;

  const auto effects_of = [&](std::uint64_t rows, std::uint64_t share_count) {
    std::vector<RunningValues> shares(share_count);
    for (RunningValues& share : shares) {
      for (const auto& value : carry.running) share.push_back(value->new_share(rows / share_count));
    }
    Carry no_totals;
    if (!attempt({*program, execution.record, {}, execution.segments, execution.inputs, rows},
                 regions, no_totals, shares, work.cancelled)) {
      shares.clear();
    }
    return shares;
  };
  // A few threads gain only if the groups stay in the cache, and the first rows show whether they
  // do.
  if (work.schedule.threads <= few_threads && effects_of(least_rows_in_share, 1).empty())
    return std::nullopt;
  const std::vector<RunningValues> shares = effects_of(execution.rows, count);
  if (shares.empty()) return std::nullopt;
  for (const RunningValues& share : shares) {
    for (std::size_t i = 0; i < share.size() && !work.cancelled; ++i)
      carry.running[i]->hand_over(*share[i]);
  }
  std::optional<Outcome> outcome = attempt(execution, regions, carry, shares, work.cancelled);
  for (const auto& value : carry.running) value->end_shares(outcome.has_value());
  if (!outcome && carry.totals) {
    carry.totals = std::make_unique<Totals>(execution.program, execution.rows);
    carry.totals->expect_threads(work.schedule.threads);
  }
  return outcome;
}

}  // namespace safe_sycl::host
