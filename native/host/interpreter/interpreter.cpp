#include "interpreter.hpp"

#include <algorithm>
#include <utility>

#include "implementations.hpp"
#include "rule_loops/rule_loops.hpp"
#include "tile_loops.hpp"

namespace safe_sycl::host {
namespace {

// With more of the rows kept, it is quicker to compute them all than to pick those out.
constexpr double most_picked_share = 0.4;

}  // namespace

Interpreter::Interpreter(const Work& work, std::size_t thread) : work_(work) {
  const std::vector<Instruction>& code = work.execution.program.code();
  if (work.carry.totals) part_ = &work.carry.totals->part(thread);
  tile_.program = &work.execution.program;
  tile_.capacity = tile_rows_ = work.schedule.tile_rows;
  tile_.outputs = work.outputs;
  tile_.first_row_number = static_cast<std::uint64_t>(work.execution.record.first_row);
  tile_.nodes.resize(code.size());
  for (std::size_t i = 0; i < code.size(); ++i) {
    tile_.nodes[i].instruction = &code[i];
    tile_.nodes[i].failure = static_cast<Status>(first_failure + i);
  }
  lay_out_buffers();
  per_tile_.reserve(code.size());
  for (Node& node : tile_.nodes) connect(node);
  use_running(work.carry.running);
  if (work.schedule.sifts) sieve_.emplace(work.execution.program, tile_);
  put_off_float_checks();
}

// A bad float ends the job, so a total that notices one needs no check until then. The tile is then
// computed again, with the checks, to find the first failure.
void Interpreter::put_off_float_checks() {
  if (work_.skips_failures || !work_.carry.running.empty()) return;
  for (auto node = per_tile_.rbegin(); node != per_tile_.rend(); ++node) {
    if ((*node)->instruction->op == Op::filter) break;
    if (!adds_floats(**node)) continue;
    if (!work_.carry.totals->notices_bad_floats(*node - tile_.nodes.data())) continue;
    (*node)->run = raise_loop;
    unchecked_totals_.push_back(*node);
  }
}

void Interpreter::lay_out_buffers() {
  // Each buffer is followed by a spare cache line, so that they do not all start in the same sets
  // of the cache and evict each other.
  const auto for_each_buffer = [&](auto take) {
    const auto place = [&]<class T>(T*& buffer, std::size_t bytes) {
      buffer = reinterpret_cast<T*>(take(tile_.capacity * bytes + 64));
    };
    for (Node& node : tile_.nodes) {
      place(node.status_buffer, sizeof(Status));
      if (is_sink(node.instruction->op)) continue;
      place(node.data_buffer, bytes_of(node.type()));
      place(node.small_buffer, sizeof(std::int64_t));
    }
    for (std::byte*& scratch : tile_.scratch) place(scratch, Tile::scratch_bytes);
    place(tile_.flags, 1);
    place(tile_.kept_buffer, 1);
  };
  std::size_t size = 0;
  for_each_buffer([&](std::size_t bytes) -> std::byte* { return size += bytes, nullptr; });
  memory_ = Pages(size);
  for_each_buffer([next = memory_.data()](std::size_t bytes) mutable {
    return std::exchange(next, next + bytes);
  });
}

void Interpreter::use_running(const RunningValues& values) {
  auto node = tile_.nodes.begin();
  for (const auto& value : values) {
    while (!is_running(node->instruction->op)) ++node;
    node++->running = value.get();
  }
}

void Interpreter::connect(Node& node) {
  const Instruction& instruction = *node.instruction;
  const auto operand = [&](std::int64_t value) {
    return value != none ? &tile_.node(value) : nullptr;
  };
  node.a = operand(instruction.a);
  node.b = operand(instruction.b);
  node.c = operand(instruction.c);
  node.run = loop_for(node);
  if (instruction.op == Op::apply) node.loops = &loops_of(rule_of(instruction), node.a->type());
  if (instruction.op == Op::store || instruction.op == Op::store_bits) stores_.push_back(&node);
  node.constant = instruction.op == Op::constant || instruction.op == Op::null;
  if (node.constant) {
    node.run(node, tile_);
  } else {
    per_tile_.push_back(&node);
  }
}

void Interpreter::read_ahead(Place first, std::size_t rows) {
  if (!work_.schedule.prefetches || rows <= 2 * tile_.capacity) return;
  const Program& program = work_.execution.program;
  for (std::size_t i = 0; i < tile_.inputs.size(); ++i) {
    const Column& column = tile_.inputs[i];
    const std::size_t bytes = program.inputs()[i].bits / 8;
    if (program.inputs()[i].table || column.data == nullptr) continue;
    tile_.ahead.add_column(column.data + column.start * bytes, bytes, tile_.capacity);
  }
  for (std::size_t i = 0; i < work_.outputs.size(); ++i) {
    const std::size_t bytes = program.outputs()[i].bits / 8;
    tile_.ahead.add_column(work_.outputs[i] + (tile_.written - first.in_segment) * bytes, bytes,
                           tile_.capacity);
  }
  tile_.ahead.share_out(
      per_tile_.size() +
      (part_ != nullptr ? part_->accumulators.size() * Totals::turns_in_total : 0));
}

template <class Visit>
bool Interpreter::for_each_block(const Rows& rows, Visit visit) {
  const std::vector<std::uint64_t>& ends = work_.segment_ends;
  auto segment =
      static_cast<std::size_t>(std::ranges::upper_bound(ends, rows.begin) - ends.begin());
  for (std::uint64_t row = rows.begin; row < rows.end; ++segment) {
    const std::uint64_t segment_begin = segment != 0 ? ends[segment - 1] : 0;
    tile_.inputs = work_.inputs_of(segment);
    for (const std::uint64_t stop = std::min(rows.end, ends[segment]); row < stop;) {
      const std::size_t count = std::min<std::uint64_t>(Sieve::block_rows, stop - row);
      if (work_.cancelled.load(std::memory_order_relaxed)) return false;
      tile_.ahead.clear();
      if (!visit(Place{row, row - segment_begin}, count)) return false;
      row += count;
    }
  }
  return true;
}

std::uint64_t Interpreter::sift(Rows& rows) {
  std::uint64_t most = 0;
  for_each_block(rows, [&](Place first, std::size_t count) {
    const std::optional<Picks> picks = sieve_->sift(first, count, 1);
    std::optional<List<Pick>>& saved = rows.picks.emplace_back();
    if (picks && picks->size() < count) saved.emplace(picks->begin(), picks->end());
    most += saved ? saved->size() : count;
    return true;
  });
  return most;
}

std::uint64_t Interpreter::run(const Rows& rows) {
  tile_.written = rows.output;
  tile_.bits_lead = rows.begin - rows.output;
  auto saved = rows.picks.begin();
  const bool ended = for_each_block(rows, [&](Place first, std::size_t count) {
    if (!rows.picks.empty()) return run_block(first, count, *saved++);
    return run_block(first, count,
                     sieve_ ? sieve_->sift(first, count, most_picked_share) : std::nullopt);
  });
  return ended ? tile_.written - rows.output : 0;
}

bool Interpreter::run_block(Place first, std::size_t rows, std::optional<Picks> picks) {
  if (picks) {
    rows = picks->size();
  } else {
    read_ahead(first, rows);
  }
  for (std::size_t at = 0; at < rows;) {
    const std::size_t count = std::min(tile_rows_, rows - at);
    if (picks) {
      tile_.start(first, count, &(*picks)[at]);
    } else {
      tile_.start(first + at, count);
      tile_.ahead.start_tile(tile_.offset);
    }
    const std::uint64_t earlier_failures = failed_rows_;
    const std::size_t done = run_tile();
    tile_.ahead.end_tile();
    if (!work_.skips_failures && !failures_.empty()) return false;
    if (work_.cancelled.load(std::memory_order_relaxed)) return false;
    at += done;
    // The rows after a skipped failure are computed again, so tiles shrink while failures are
    // frequent and grow back afterwards.
    const bool was_cut = !work_.carry.running.empty() && failed_rows_ != earlier_failures;
    tile_rows_ = std::min(was_cut ? 2 * done - 1 : 2 * tile_rows_, tile_.capacity);
  }
  return true;
}

void Interpreter::compute() {
  for (const Node* store : stores_) {
    const Instruction& instruction = *store->instruction;
    if (work_.writes_directly && instruction.op == Op::store && store->a->loops != nullptr) {
      store->a->data_buffer =
          tile_.output(instruction.column) + tile_.written * bytes_of(instruction.type);
    }
  }
  for (Node* node : tile_.picks != nullptr ? sieve_->rest() : per_tile_) {
    node->run(*node, tile_);
    tile_.ahead.advance();
    if (tile_.kept_rows == 0) break;
  }
}

bool Interpreter::commit() {
  if (tile_.kept_rows == 0) return true;
  for (Node* store : stores_) store_loop(*store, tile_);
  tile_.written += tile_.kept_rows;
  return part_ == nullptr || work_.carry.totals->add(*part_, tile_);
}

std::size_t Interpreter::run_tile() {
  const std::size_t rows = tile_.rows;
  const auto& running = work_.carry.running;
  for (std::size_t i = 0; work_.skips_failures && i < running.size(); ++i) running[i]->checkpoint();
  compute();
  const bool failed = !tile_.raised.empty();
  if (!failed && commit()) return rows;
  if (!unchecked_totals_.empty()) {
    for (Node* total : std::exchange(unchecked_totals_, {})) total->run = float_total_loop;
    tile_.start({tile_.first, tile_.offset}, rows, tile_.picks);
    compute();
  }
  if (tile_.raised.empty()) {
    throw Fault(Fault::Code::argument, "an array was changed while it was being added up");
  }

  std::ranges::sort(tile_.raised, {}, &Raised::row);
  if (work_.skips_failures && running.empty()) {
    for (const Raised& raised : tile_.raised) report(raised);
    commit();
    return rows;
  }
  // The running values of later rows include the first failed one, so the tile is undone and only
  // the rows before that one are run again.
  const std::size_t row = tile_.raised.front().row;
  report(tile_.raised.front());
  if (!work_.skips_failures) return row + 1;
  for (const auto& state : running) state->undo();
  if (row != 0) {
    tile_.start({tile_.first, tile_.offset}, row, tile_.picks);
    compute();
    commit();
  }
  return row + 1;
}

void Interpreter::report(const Raised& raised) {
  ++failed_rows_;
  // Reading first keeps the threads from contending for the counter once it is full.
  if (work_.described.load() >= engine::most_failures) return;
  if (work_.described.fetch_add(1) >= engine::most_failures) return;
  RowFailure& made = failures_.emplace_back(describe_failure(tile_, raised.status, raised.row));
  made.sink = static_cast<std::uint16_t>(raised.sink - first_failure);
}

}  // namespace safe_sycl::host
