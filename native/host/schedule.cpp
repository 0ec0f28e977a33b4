#include "schedule.hpp"

#include <algorithm>
#include <bit>

#include "interpreter/rule_loops/rule_loops.hpp"
#include "interpreter/sieve.hpp"
#include "interpreter/tile.hpp"
#include "system/threads.hpp"

namespace safe_sycl::host {
namespace {

// A cost is a time, stated as the number of bytes that a vector loop would move in it. Waking a
// thread and waiting for it takes some tens of microseconds.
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
               instruction.op == Op::scale || instruction.op == Op::find ||
               instruction.op == Op::search) {
      cost += 128;
    } else if (instruction.op != Op::constant) {
      cost += instruction.op == Op::float_to_decimal || instruction.op == Op::decimal_to_float
                  ? 4096
                  : bytes;
    }
  }
  return cost;
}

// How many threads would each have enough work to be worth waking.
std::uint64_t useful_threads(const Execution& execution) {
  return 1 + execution.rows / divide_up(cost_of_a_thread, cost_of_row(execution.program));
}

// A program of one operation keeps the memory busy by itself, so it needs no prefetching and is
// quickest with long tiles.
bool has_several_operations(const Program& program) {
  return std::ranges::count_if(program.code(), [](const Instruction& instruction) {
           return op_row(instruction.op).most_operands != 0 && instruction.op != Op::store;
         }) > 1;
}

std::size_t tile_rows_for(const Execution& execution) {
  constexpr std::size_t least = 64;
  std::size_t rows = most_tile_rows;
  if (has_several_operations(execution.program)) {
    // Each instruction keeps a tile of values, so a longer program needs shorter tiles to stay
    // within the second-level cache.
    rows = std::clamp<std::size_t>(std::bit_floor(32768 / execution.program.code().size()),
                                   2 * least, 512);
  }
  return std::min<std::uint64_t>(rows, round_up(execution.rows + 1, least));
}

}  // namespace

Schedule schedule_of(const Execution& execution) {
  const std::uint64_t threads = useful_threads(execution);
  const std::size_t tile_rows = tile_rows_for(execution);
  return {std::min<std::uint64_t>(threads, thread_limit()), tile_rows,
          has_several_operations(execution.program),
          execution.rows > tile_rows && Sieve::serves(execution.program)};
}

bool is_small(const Execution& execution) {
  // The last batch of a stream orders the groups of all the batches, however few rows it has.
  const bool ends_stream = execution.carry && execution.record.last != 0;
  // The journey to a queue's thread and back costs about as much as waking two threads.
  return !ends_stream && useful_threads(execution) <= 2;
}

}  // namespace safe_sycl::host
