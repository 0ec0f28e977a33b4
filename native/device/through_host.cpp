#include "through_host.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <utility>

#include "../host/device.hpp"
#include "../host/execute.hpp"
#include "../host/system/bitmaps.hpp"

namespace safe_sycl::device {
namespace {

Region new_region(std::uint64_t bytes) {
  return {{}, host::shared_pages(bytes), bytes, true, true, true};
}

}  // namespace

ThroughHost::ThroughHost(const Context& context)
    : context_(context),
      carry_(context.execution.carry ? context.execution.carry : std::make_shared<host::Carry>()),
      own_{context.execution.program, context.execution.record, {}} {
  if (!context.execution.carry && !own_.program.is_sequential()) return;
  // A batch of no rows makes the running values, or checks the stream's against the program.
  std::vector<Region> regions;
  execute({0, 0, std::vector<Column>(own_.program.inputs().size())}, carry_, false, regions);
}

bool ThroughHost::has_stopped() const {
  return context_.cancelled || (own_.record.skip_failures == 0 && !outcome_.failures.empty());
}

bool ThroughHost::carries_a_failure() const {
  const std::lock_guard lock(carry_->in_use);
  return std::ranges::any_of(carry_->running, [](const auto& x) { return x->carried.any(); });
}

std::vector<host::RunningState> ThroughHost::running_states() const {
  const std::lock_guard lock(carry_->in_use);
  std::vector<host::RunningState> states(carry_->running.size());
  std::ranges::transform(carry_->running, states.begin(), &host::Running::state);
  return states;
}

void ThroughHost::set_running_states(const std::vector<host::RunningState>& states) {
  const std::lock_guard lock(carry_->in_use);
  for (std::size_t i = 0; i < states.size(); ++i) carry_->running.at(i)->set_state(states[i]);
}

Region ThroughHost::mirrored(std::size_t input, const Extent& table, const LookedUp& looked_up) {
  if (mirrors_.contains(input) && !mirrors_.at(input).is_of(table)) mirrors_.erase(input);
  TableMirror& mirror = mirrors_.try_emplace(input, table).first->second;
  Stream& stream = *context_.device.stream;
  if (looked_up.contains(input)) {
    mirror.fetch(stream, looked_up.at(input), own_.program.inputs()[input].bits / 8);
  } else {
    mirror.fetch_all(stream);
  }
  return mirror.region();
}

// The outputs come first among the regions.
Outcome ThroughHost::execute(const Piece& piece, const std::shared_ptr<host::Carry>& carry,
                             bool last, std::vector<Region>& regions, const LookedUp& looked_up) {
  Stream& stream = *context_.device.stream;
  own_.outputs.clear();
  own_.inputs.clear();
  for (const Use& use : own_.program.outputs()) {
    own_.outputs.push_back({std::ssize(regions)});
    regions.push_back(new_region(divide_up(piece.rows * use.bits, 8)));
  }
  for (const Column& column : piece.inputs) {
    const Use& use = own_.program.inputs()[own_.inputs.size()];
    InputRecord& input = own_.inputs.emplace_back();
    if (column.data == nullptr) continue;
    const Extent extent = extent_of(column, use);
    const auto [data, bytes, skipped] = extent;
    input = {std::ssize(regions), static_cast<std::int64_t>(skipped),
             static_cast<std::int64_t>(column.length)};
    if (use.table && column.on_device) {
      regions.push_back(mirrored(own_.inputs.size() - 1, extent, looked_up));
      continue;
    }
    regions.push_back(column.on_device ? new_region(bytes)
                                       : Region{{}, {std::shared_ptr<void>(), data}, bytes});
    if (column.on_device) stream.download(regions.back().address(), data, bytes);
    // At once, since the regions are freed if there is no room for the next.
    stream.wait();
  }
  own_.segments = {{static_cast<std::int64_t>(piece.rows)}};
  own_.rows = piece.rows;
  own_.carry = carry;
  own_.record.first_row =
      context_.execution.record.first_row + static_cast<std::int64_t>(piece.first);
  own_.record.last = last ? 1 : 0;
  Outcome outcome = host::execute(own_, regions, context_.cancelled);
  outcome_.skipped += outcome.skipped;
  if (outcome_.failures.empty() || std::cmp_less_equal(outcome_.skipped, engine::most_failures)) {
    std::ranges::move(outcome.failures, std::back_inserter(outcome_.failures));
  }
  return outcome;
}

void ThroughHost::write_output(std::size_t index, const Region& made, std::uint64_t rows) const {
  Stream& stream = *context_.device.stream;
  const Region& output =
      context_.regions[static_cast<std::size_t>(context_.execution.outputs[index].region)];
  const auto [to, bytes, skipped] =
      extent_of({output.address(), outcome_.rows, rows}, own_.program.outputs()[index]);
  Region from = made;
  if (skipped != 0) {
    from = new_region(bytes);
    if (output.block) stream.download(from.address(), to, 1);
    stream.wait();
    if (!output.block) *from.address() = *to;
    host::copy_bits(from.address(), skipped, made.address(), 0, rows);
  }
  if (output.block) stream.upload(to, from.address(), bytes);
  stream.wait();
  if (!output.block) std::memcpy(to, from.address(), bytes);
}

void ThroughHost::lap() const {
  context_.timer.lap({Stage::Kind::program, host::device_id, false});
}

void ThroughHost::run(const Piece& piece) {
  constexpr std::uint64_t most_rows = std::uint64_t{1} << 22;
  for (std::uint64_t done = 0; done < piece.rows && !has_stopped(); done += most_rows) {
    std::vector<Region> regions;
    const std::uint64_t rows =
        execute(piece.part(own_.program, done, most_rows), carry_, false, regions).rows;
    if (has_stopped() || rows == 0) continue;
    for (std::size_t i = 0; i < own_.outputs.size(); ++i) write_output(i, regions[i], rows);
    outcome_.rows += rows;
  }
  lap();
}

void ThroughHost::explain(const Piece& piece, const LookedUp& looked_up) {
  std::vector<Region> regions;
  if (execute(piece, nullptr, false, regions, looked_up).failures.empty() && !context_.cancelled) {
    throw Fault(Fault::Code::backend,
                "a row failed on the device, but not when the host took it again");
  }
  lap();
}

Outcome ThroughHost::finish() {
  const Execution& whole = context_.execution;
  if (has_stopped() || whole.record.last == 0 || !whole.program.has_totals())
    return std::move(outcome_);
  std::vector<Region> regions;
  Outcome end = execute(ranks_of_keys(whole, context_.regions), carry_, true, regions);
  outcome_.rows = end.rows;
  outcome_.totals = std::move(end.totals);
  lap();
  return std::move(outcome_);
}

Outcome run_on_host(const Context& context) {
  ThroughHost host(context);
  Pieces pieces(context.execution, context.regions, context.device);
  while (const std::optional<Piece> piece = host.has_stopped() ? std::nullopt : pieces.next())
    host.run(*piece);
  return host.finish();
}

Piece ranks_of_keys(const Execution& execution, std::span<const Region> regions) {
  const Piece last = segment_piece(execution, regions, execution.segments.size() - 1);
  Piece ranks{execution.rows, 0, std::vector<Column>(last.inputs.size())};
  for (const Instruction& instruction : execution.program.code()) {
    const auto input = static_cast<std::size_t>(instruction.column);
    if (instruction.op == Op::key && instruction.column != none)
      ranks.inputs[input] = last.inputs[input];
  }
  return ranks;
}

}  // namespace safe_sycl::device
