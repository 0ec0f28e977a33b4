// Runs any program on a device, a piece of rows at a time.
#pragma once

#include <string>
#include <vector>

#include "../workspace.hpp"

namespace safe_sycl::device {

// Whether the host must do all of the work.
bool needs_host(const Execution& execution);

std::vector<std::string> formula_kernels(const Program& program, const DeviceInfo& device);

Outcome run_formula(const Context& context);

}  // namespace safe_sycl::device
