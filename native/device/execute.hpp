// Runs a program on a SYCL or NVIDIA device, with the built-in kernels.
#pragma once

#include <atomic>
#include <span>
#include <string>
#include <vector>

#include "../backends/devices.hpp"
#include "../host/execution.hpp"
#include "../host/stage_timer.hpp"

namespace safe_sycl::device {

// The names that `execution.kernels` must hold. Throws if the device cannot run the program.
std::vector<std::string> kernels_for(const Execution& execution, std::span<const Region> regions,
                                     const DeviceInfo& device);

// As host::execute. It gives `timer` a lap for each stage.
Outcome execute(const Execution& execution, std::span<const Region> regions,
                const OpenDevice& device, const std::atomic<bool>& cancelled, StageTimer& timer);

}  // namespace safe_sycl::device
