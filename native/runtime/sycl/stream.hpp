#pragma once

#include <memory>
#include <sycl/sycl.hpp>

#include "../backend.hpp"

namespace safe_sycl {

// Each stream has a context of its own, and with it its own copy of every pack's error record.
std::unique_ptr<Stream> open_sycl_stream(const sycl::device& device, const DeviceInfo& info);

}  // namespace safe_sycl
