#include "execute.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <mutex>

#include "interpreter/interpreter.hpp"
#include "interpreter/rule_loops/rule_loops.hpp"
#include "system/bitmaps.hpp"
#include "system/threads.hpp"

namespace safe_sycl::host {
namespace {

// Costs are counted in bytes that a vector loop would move in the same time. This is some tens of
// microseconds.
constexpr std::uint64_t cost_of_a_thread = std::uint64_t{1} << 22;

std::uint64_t cost_of_row(const Program& program) {
  std::uint64_t cost = 1;
  for (const Instruction& instruction : program.code()) {
    const std::uint64_t bytes = bytes_of(instruction.type);
    if (instruction.op == Op::apply) {
      const Type type = program[instruction.a].type;
      const bool quick = loops_of(rule_of(instruction), type).quick != nullptr ||
                         (rule_of(instruction) == Rule::convert_to_i128 && !is_float(type));
      cost += quick ? bytes : 8 * bytes_of(type) * bytes_of(type) * bytes_of(type);
    } else if (instruction.op == Op::key || instruction.op == Op::cumsum ||
               instruction.op == Op::scale) {
      cost += 128;
    } else if (instruction.op != Op::constant) {
      cost += instruction.op == Op::float_to_decimal || instruction.op == Op::decimal_to_float
                  ? 4096
                  : bytes;
    }
  }
  return cost;
}

std::uint64_t threads_repaid(const Execution& execution) {
  return 1 + execution.rows / divide_up(cost_of_a_thread, cost_of_row(execution.program));
}

// The loop of a single operation keeps the memory busy by itself, and is best left to run on.
bool has_several_operations(const Program& program) {
  return std::ranges::count_if(program.code(), [](const Instruction& instruction) {
           return op_row(instruction.op).most_operands != 0 && instruction.op != Op::store;
         }) > 1;
}

std::size_t tile_rows_for(const Execution& execution) {
  constexpr std::size_t least = 64;
  std::size_t rows = most_tile_rows;
  if (has_several_operations(execution.program)) {
    // A long program's values would leave the second-level cache too.
    rows = std::clamp<std::size_t>(std::bit_floor(32768 / execution.program.code().size()),
                                   2 * least, 512);
  }
  return std::min<std::uint64_t>(rows, round_up(execution.rows + 1, least));
}

void prepare(Carry& carry, const Execution& execution) {
  const Program& program = execution.program;
  if (carry.program) {
    if (carry.finished || !carry.program->same_as(program)) {
      throw Fault(Fault::Code::argument, "a stream's batches need one program, and one end");
    }
    return;
  }
  const bool has_more = execution.record.last == 0;
  const std::uint64_t rows = has_more ? std::numeric_limits<std::uint64_t>::max() : execution.rows;
  carry.running.clear();
  if (program.has_totals()) carry.totals = std::make_unique<Totals>(program, rows);
  for (const Instruction& instruction : program.code()) {
    if (!is_running(instruction.op)) continue;
    carry.running.push_back(make_running(program, instruction, rows));
  }
  if (execution.carry) carry.program = program;
}

// An input that an output overlaps in part is read from a copy, as it was before the call.
std::vector<Pages> locate_inputs(Work& work, std::span<const Region> regions) {
  const Execution& execution = work.execution;
  std::vector<Pages> copies;
  work.inputs.reserve(execution.inputs.size());
  for (const auto& [index, start, length] : execution.inputs) {
    const std::byte* data = nullptr;
    // The host meets a device's arrays only in a job of no rows.
    if (index != none && !regions[static_cast<std::size_t>(index)].block) {
      const Region& region = regions[static_cast<std::size_t>(index)];
      const Sharing sharing = execution.sharing(work.inputs.size(), regions);
      data = region.address();
      if (sharing == Sharing::in_place) work.writes_directly = false;
      if (sharing == Sharing::partly) {
        data = std::copy_n(data, region.bytes, copies.emplace_back(region.bytes).data()) -
               region.bytes;
      }
    }
    work.inputs.push_back({data, static_cast<std::uint64_t>(start),
                           data != nullptr ? static_cast<std::uint64_t>(length) : 0});
  }
  return copies;
}

// Each share of the rows left its kept ones at its own start.
void close_gaps(const Work& work, std::uint64_t share, const std::vector<std::uint64_t>& kept) {
  for (std::size_t i = 0; i < work.outputs.size(); ++i) {
    std::byte* const output = work.outputs[i];
    const std::uint64_t bytes = work.execution.program.outputs()[i].bits / 8;
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    for (const std::uint64_t rows : kept) {
      if (from != to && bytes == 0) copy_bits(output, to, output, from, rows);
      if (from != to) std::memmove(output + to * bytes, output + from * bytes, rows * bytes);
      from += share;
      to += rows;
    }
  }
}

// Threads take shares of the rows in order, so the first failure is in a share that has been taken.
void run_rows(const Work& work, std::size_t threads, Outcome& outcome) {
  const std::uint64_t rows = work.execution.rows;
  const bool skips = work.execution.record.skip_failures != 0;
  // A multiple of 8, so that no two threads write one byte of a bitmap.
  const std::uint64_t share =
      threads == 1 ? rows
                   : round_up(std::min<std::uint64_t>(divide_up(rows, 16 * threads), 1 << 18),
                              work.tile_rows);
  std::vector<std::uint64_t> kept(divide_up(rows, share));
  std::atomic<std::size_t> next{0};
  std::mutex reporting;
  share_work(threads, [&](std::size_t thread) {
    try {
      Interpreter interpreter(work, thread);
      List<RowFailure>& failures = interpreter.failures();
      for (std::size_t i = next++; i < kept.size() && !work.cancelled; i = next++) {
        kept[i] = interpreter.run(i * share, std::min(rows, (i + 1) * share));
        if (!skips && !failures.empty()) next = kept.size();
      }
      const std::lock_guard lock(reporting);
      std::ranges::move(failures, std::back_inserter(outcome.failures));
    } catch (...) {
      next = kept.size();
      throw;
    }
  });
  std::ranges::sort(outcome.failures, {}, &RowFailure::row);
  if (!skips && !outcome.failures.empty()) return outcome.failures.resize(1);
  for (const std::uint64_t count : kept) outcome.rows += count;
  if (outcome.rows != rows && !work.cancelled) close_gaps(work, share, kept);
}

}  // namespace

bool is_small(const Execution& execution) {
  // The end of a stream has to order the groups of all its batches.
  const bool ends_stream = execution.carry && execution.record.last != 0;
  // The way to a queue's thread and back costs as much as two helpers do.
  return !ends_stream && threads_repaid(execution) <= 2;
}

Outcome execute(const Execution& execution, std::span<const Region> regions,
                const std::atomic<bool>& cancelled) {
  const Program& program = execution.program;
  Carry own;
  Carry& carry = execution.carry ? *execution.carry : own;
  const std::lock_guard lock(carry.in_use);
  prepare(carry, execution);
  // Until this job has ended well, so that nothing builds on a batch that was cut short.
  carry.finished = true;

  const bool skips = execution.record.skip_failures != 0;
  Work work{execution,
            {},
            {},
            {},
            carry,
            tile_rows_for(execution),
            has_several_operations(program),
            !skips && !program.has(Op::filter),
            cancelled};
  const std::vector<Pages> copies = locate_inputs(work, regions);
  for (const OutputRecord& output : execution.outputs) {
    std::byte* const address = regions[static_cast<std::size_t>(output.region)].address();
    work.outputs.push_back(address);
    const std::uint64_t bytes = program.outputs()[work.outputs.size() - 1].bits / 8;
    if (bytes > 1 &&
        reinterpret_cast<std::uintptr_t>(address) % std::min<std::uint64_t>(bytes, 8) != 0) {
      work.writes_directly = false;
    }
  }
  std::uint64_t end = 0;
  for (const SegmentRecord& segment : execution.segments) {
    work.segment_ends.push_back(end += static_cast<std::uint64_t>(segment.rows));
  }

  const std::size_t threads =
      program.is_sequential() ? 1
                              : std::min<std::uint64_t>(thread_limit(), threads_repaid(execution));
  if (carry.totals) carry.totals->expect_threads(threads);
  Outcome outcome;
  if (execution.rows != 0) run_rows(work, threads, outcome);
  if (cancelled || (!skips && !outcome.failures.empty())) return outcome;
  carry.finished = execution.record.last != 0;
  if (carry.finished && carry.totals) {
    carry.totals->finish(program, work.inputs_of(execution.segments.size() - 1), outcome);
    carry.totals.reset();
  }
  return outcome;
}

}  // namespace safe_sycl::host
