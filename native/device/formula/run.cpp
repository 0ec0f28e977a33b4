#include "run.hpp"

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>

#include "../../engine/totals/families.hpp"
#include "../launches.hpp"
#include "../through_host.hpp"
#include "beforehand.hpp"
#include "compiler.hpp"
#include "groups.hpp"
#include "lookups.hpp"
#include "stores.hpp"

namespace safe_sycl::device {
namespace {

// How many rows leave room for the columns of the instructions that are computed beforehand.
std::uint64_t most_rows(const Program& program, const DeviceInfo& device) {
  // Three operands and a result of 16 bytes, and their statuses.
  constexpr std::uint64_t bytes_each = 72;
  const auto count = static_cast<std::uint64_t>(std::ranges::count_if(
      program.code(), [&](const Instruction& x) { return is_computed_beforehand(program, x); }));
  const std::uint64_t room =
      std::min<std::uint64_t>(device.memory_bytes / 8, device.is_gpu ? 4ULL << 30 : 256 << 20);
  return round_up(room / (count * bytes_each + program.outputs().size() + 2) + 1,
                  rows_in_failed_tile);
}

bool writes_over_an_input(const Context& context) {
  const Execution& execution = context.execution;
  for (std::size_t i = 0; i < execution.inputs.size() && !execution.outputs.empty(); ++i) {
    if (execution.sharing(i, context.regions) != Sharing::apart) return true;
  }
  return false;
}

class FormulaRun {
 public:
  FormulaRun(const Context& context)
      : context_(context),
        execution_(context.execution),
        program_(execution_.program),
        host_(context),
        may_write_at_once_(!writes_over_an_input(context)) {
    if (!execution_.carry || !program_.has_totals()) return;
    // They are put back only if this batch ends well, so that no later one builds on a part of it.
    const std::lock_guard lock(execution_.carry->in_use);
    groups_ = std::move(execution_.carry->on_device);
    const bool is_missing = !groups_ && execution_.record.first_row != 0;
    if (is_missing || (groups_ && !groups_->lies_on(context.device)))
      throw Fault(Fault::Code::argument, "a stream's batches need one queue, and one end");
  }

  // Nothing if a running value has failed beside totals, whose rows the host must then all take.
  std::optional<Outcome> run() {
    const std::uint64_t most = most_rows(program_, context_.device.info);
    Pieces pieces(execution_, context_.regions, context_.device);
    while (const std::optional<Piece> whole = host_.has_stopped() ? std::nullopt : pieces.next()) {
      for (std::uint64_t done = 0; done < whole->rows && !host_.has_stopped(); done += most) {
        const Piece piece = whole->part(program_, done, most);
        if (!host_.carries_a_failure() && run_piece(piece)) continue;
        if (program_.has_totals()) return std::nullopt;
        host_.run(piece);
      }
    }
    return finish();
  }

 private:
  // False if a row has failed and the program has running values, which then mean nothing.
  bool run_piece(const Piece& piece) {
    Workspace space(context_);
    Passes passes(space, piece);
    std::vector<host::RunningState> states = host_.running_states();
    bool is_sound = compute_beforehand(passes, states);
    std::optional<Stores> stores;
    if (is_sound && program_.has_totals()) {
      if (!groups_) groups_ = std::make_shared<Groups>(program_, context_.device);
      groups_->add(passes);
    } else if (is_sound) {
      stores.emplace(passes, host_.outcome().rows, may_write_at_once_);
    }
    const std::span<const std::uint8_t> failed = passes.failed_tiles();
    is_sound &= failed.empty() || !program_.is_sequential();
    if (!is_sound || !failed.empty()) context_.timer.lap(passes.stage());
    if (!is_sound) return false;
    explain(piece, failed);
    if (host_.has_stopped()) return true;
    host_.set_running_states(states);
    if (stores) host_.outcome().rows += stores->finish();
    context_.timer.lap(latest_stage_.emplace(passes.stage()));
    return true;
  }

  // The host takes tiles that lie close together in one go, which is quicker than a download for
  // each.
  void explain(const Piece& piece, std::span<const std::uint8_t> failed) {
    constexpr std::size_t near = 64;
    const std::size_t most = execution_.record.skip_failures != 0 ? 1 << 14 : 1;
    for (std::size_t first = 0; first < failed.size() && !host_.has_stopped(); ++first) {
      if (failed[first] == 0) continue;
      std::size_t last = first;
      for (std::size_t next = first; next < std::min({last + near, first + most, failed.size()});
           ++next)
        last = failed[next] != 0 ? next : last;
      const Piece tiles = piece.part(program_, first * rows_in_failed_tile,
                                     (last + 1 - first) * rows_in_failed_tile);
      host_.explain(tiles, indexes_looked_up(context_, tiles));
      first = last;
    }
  }

  Outcome finish() {
    if (!groups_ || host_.has_stopped()) return host_.finish();
    if (execution_.record.last == 0) {
      const std::lock_guard lock(execution_.carry->in_use);
      execution_.carry->on_device = std::move(groups_);
      return host_.finish();
    }
    Workspace space(context_);
    groups_->finish(space, space.bring(ranks_of_keys(execution_, context_.regions), 1),
                    host_.outcome());
    const Stage sort{Stage::Kind::sort, context_.device.info.id, true};
    context_.timer.lap(program_.has(Op::key) ? sort : latest_stage_.value_or(sort));
    return std::move(host_.outcome());
  }

  const Context& context_;
  const Execution& execution_;
  const Program& program_;
  ThroughHost host_;
  bool may_write_at_once_;
  std::shared_ptr<Groups> groups_;
  std::optional<Stage> latest_stage_;
};

}  // namespace

// The kernels have no running value for each key, and no form for a total that names no Partial.
// Totals of running values must start again on the host after a failure, which a stream cannot.
bool needs_host(const Execution& execution) {
  const Program& program = execution.program;
  if (execution.carry && program.is_sequential() && program.has_totals()) return true;
  return std::ranges::any_of(program.code(), [&](const Instruction& instruction) {
    if (is_total(instruction.op)) return !partial_of(program, instruction);
    return is_running(instruction.op) && instruction.b != none;
  });
}

std::vector<std::string> formula_kernels(const Program& program, const DeviceInfo& device) {
  std::vector<std::string> names = pass_kernels(device);
  const std::vector<std::string> more =
      program.has_totals() ? Groups::kernels(program)
                           : std::vector<std::string>{"pack_bits", scan_kernel(Type::u32)};
  names.insert(names.end(), more.begin(), more.end());
  for (const Instruction& instruction : program.code()) {
    if (is_computed_beforehand(program, instruction))
      names.push_back(kernel_beforehand(program, instruction));
  }
  return names;
}

Outcome run_formula(const Context& context) {
  const StartsCompiling afterwards;
  std::optional<Outcome> outcome = FormulaRun(context).run();
  return outcome ? std::move(*outcome) : run_on_host(context);
}

}  // namespace safe_sycl::device
