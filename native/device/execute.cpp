#include "execute.hpp"

#include <algorithm>

#include "../engine/totals/families.hpp"
#include "one_pass/run.hpp"
#include "single.hpp"
#include "stepwise.hpp"

namespace safe_sycl::device {
namespace {

// The kernels have no running value for each key, and no form for a total that names no Partial.
bool needs_host(const Program& program) {
  return std::ranges::any_of(program.code(), [&](const Instruction& instruction) {
    if (is_total(instruction.op)) return !partial_of(program, instruction);
    return is_running(instruction.op) && instruction.b != none;
  });
}

// A total's own type does not count, because the host finishes it.
bool needs_f64(const Program& program) {
  return std::ranges::any_of(program.code(), [](const Instruction& instruction) {
    return !is_total(instruction.op) && instruction.type == Type::f64;
  });
}

void run_piece(const Context& context, const Piece& piece, ThroughHost& host) {
  const Program& program = context.execution.program;
  if (needs_host(program)) return host.run(piece);
  Workspace space(context);
  const Piece brought = space.bring(piece, false);
  if (run_one_pass(context, brought, host)) return context.lap(Route::one_pass);
  const std::uint64_t most = stepwise_rows(program, context.device.info);
  for (std::uint64_t done = 0; done < piece.rows && !host.has_stopped(); done += most) {
    run_stepwise(context, piece.part(program, done, most), brought.part(program, done, most), host);
  }
}

}  // namespace

std::vector<std::string> kernels_for(const Execution& execution, std::span<const Region> regions,
                                     const DeviceInfo& device) {
  if (!device.has_f64 && needs_f64(execution.program)) {
    throw Fault(Fault::Code::feature, device.name + " has no f64 arithmetic; use the CPU device");
  }
  if (const auto single = as_single(execution, regions, device)) return {single->kernel};
  std::vector<std::string> names = stepwise_kernels(execution.program);
  names.insert(names.end(), one_pass_kernels.begin(), one_pass_kernels.end());
  return names;
}

Outcome execute(const Execution& execution, std::span<const Region> regions,
                const OpenDevice& device, const std::atomic<bool>& cancelled, StageTimer& timer) {
  const Context context{execution, regions, device, timer};
  const std::optional<Single> single = as_single(execution, regions, device.info);
  if (single) {
    std::optional<Outcome> outcome = run_single(*single, context);
    context.lap(Route::single);
    if (outcome) return std::move(*outcome);
  }
  ThroughHost host(context, cancelled);
  Pieces pieces(execution, regions, device);
  while (const std::optional<Piece> piece = host.has_stopped() ? std::nullopt : pieces.next()) {
    if (single) {
      // A float total whose rounding was in doubt.
      host.run(*piece);
    } else {
      run_piece(context, *piece, host);
    }
  }
  return host.finish();
}

}  // namespace safe_sycl::device
