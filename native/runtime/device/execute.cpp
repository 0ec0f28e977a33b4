#include "execute.hpp"

#include <algorithm>

#include "single.hpp"
#include "through_host.hpp"

namespace safe_sycl::device {

bool takes_part(const Job& job, const Execution& execution) {
  if (!job.device || execution.rows == 0) return false;
  const auto is_on_device = [&](const auto& column) {
    return column.region != none && job.regions[static_cast<std::size_t>(column.region)].block;
  };
  if (std::ranges::any_of(execution.inputs, is_on_device) ||
      std::ranges::any_of(execution.outputs, is_on_device)) {
    return true;
  }
  // The bounds of a launch's host arrays are checked before those are uploaded.
  return job.steps.size() == 1 && as_single(execution);
}

std::vector<std::string> kernels_for(const Execution& execution, const DeviceInfo& device) {
  const std::optional<Single> single = as_single(execution);
  if (!single) {
    throw Fault(Fault::Code::feature, "formulas and decimals need their columns on the host");
  }
  const bool needs_f64 = std::ranges::any_of(execution.program.code(), [](const Instruction& step) {
    return step.type == Type::f64 && !is_total(step.op);
  });
  if (needs_f64 && !device.has_f64) {
    throw Fault(Fault::Code::feature, device.name + " has no f64 arithmetic; use the CPU device");
  }
  return {single->kernel};
}

Outcome execute(const Execution& execution, std::span<const Region> regions,
                const OpenDevice& device, const std::atomic<bool>& cancelled) {
  const Single single = as_single(execution).value();
  Workspace space(execution, regions, device);
  if (single.kind == Single::Kind::scan) return run_scan(single, space);
  if (single.kind != Single::Kind::reduction) return run_elementwise(single, space);
  std::optional<Outcome> outcome = run_reduction(single, space);
  return outcome ? std::move(*outcome)
                 : total_on_host(execution, regions, space.stream(), cancelled);
}

}  // namespace safe_sycl::device
