// Runs a sort or an index on a SYCL or NVIDIA device, with the built-in kernels.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "../../backends/devices.hpp"
#include "../../host/key_commands.hpp"

namespace safe_sycl::device {

// The names that the command's `kernels` must hold.
std::vector<std::string> kernels_for(const Sort& command, const DeviceInfo& device);
std::vector<std::string> kernels_for(const Index& command, const DeviceInfo& device);

// As host::sort and host::index. They return once the device is done.
void sort(const Sort& command, std::span<const Region> regions, const OpenDevice& device,
          const std::atomic<bool>& cancelled);
std::uint64_t index(const Index& command, std::span<const Region> regions, const OpenDevice& device,
                    const std::atomic<bool>& cancelled);

}  // namespace safe_sycl::device
