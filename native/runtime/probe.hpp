// Measures how a device lays work-items out in sub-groups. SYCL does not promise that a lane is the
// linear id modulo the width, and code that shuffles gives wrong answers where it is not.
#pragma once

#include <cstdint>
#include <memory>

#include "../backends/backend.hpp"

namespace safe_sycl {

// lib/runtime/probe.ts reads this as four words.
struct SubGroups {
  std::uint32_t width = 0;  // zero if the device takes none of the shapes
  std::uint32_t lanes_match = 0;
  std::uint32_t failing_x = 0;
  std::uint32_t failing_y = 0;
};

// Runs `kernel`, the built-in probe, on a stream of its own, and keeps the answer for the process.
// An attempt that fails throws its cause, and the next call tries again.
SubGroups probe_sub_groups(const DeviceInfo& device, const std::shared_ptr<const Kernel>& kernel);

// Throws unless the device passes.
void require_warp_shuffle(const DeviceInfo& device, const std::shared_ptr<const Kernel>& kernel);

}  // namespace safe_sycl
