#include "execute.hpp"

#include <algorithm>

#include "formula/run.hpp"
#include "single.hpp"
#include "through_host.hpp"

namespace safe_sycl::device {
namespace {

// A total's own type does not count, because it is finished with integers.
bool needs_f64(const Program& program) {
  return std::ranges::any_of(program.code(), [](const Instruction& instruction) {
    return !is_total(instruction.op) && instruction.type == Type::f64;
  });
}

}  // namespace

std::vector<std::string> kernels_for(const Execution& execution, std::span<const Region> regions,
                                     const DeviceInfo& device) {
  if (!device.has_f64 && needs_f64(execution.program)) {
    throw Fault(Fault::Code::feature, device.name + " has no f64 arithmetic; use the CPU device");
  }
  if (const auto single = as_single(execution, regions, device)) return {single->kernel};
  if (needs_host(execution)) return {};
  return formula_kernels(execution.program, device);
}

Outcome execute(const Execution& execution, std::span<const Region> regions,
                const OpenDevice& device, const std::atomic<bool>& cancelled, StageTimer& timer) {
  const Context context{execution, regions, device, cancelled, timer};
  if (const std::optional<Single> single = as_single(execution, regions, device.info)) {
    std::optional<Outcome> outcome = run_single(*single, context);
    timer.lap({Stage::Kind::program, device.info.id, true});
    // With no outcome, it was a float total whose rounding is in doubt.
    return outcome ? std::move(*outcome) : run_on_host(context);
  }
  return needs_host(execution) ? run_on_host(context) : run_formula(context);
}

}  // namespace safe_sycl::device
