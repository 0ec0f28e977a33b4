#pragma once

#include <memory>

#include "../backend.hpp"

namespace safe_sycl::cuda {

// Each stream loads its own copy of a kernel, which points at that stream's error record.
std::unique_ptr<Stream> open_stream(const DeviceInfo& device, std::shared_ptr<void> context);

}  // namespace safe_sycl::cuda
