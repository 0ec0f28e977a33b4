// Describes the host in the same terms as any other device.
#pragma once

#include <cstdint>
#include <memory>

#include "../backends/devices.hpp"
#include "system/vectors.hpp"

namespace safe_sycl::host {

inline constexpr const char* device_id = "host:0";
inline constexpr std::size_t most_threads = 1024;

struct Setup {
  std::size_t threads;
  std::uint64_t memory_bytes;
  Vectors widest;
};

// The first call in the process decides how much of the machine is used.
const DeviceInfo& start_device(const Setup& setup);

// The memory for a queue's arrays on the host, and a stream for its launches there. Throws before
// start_device.
OpenDevice open_device();

}  // namespace safe_sycl::host
