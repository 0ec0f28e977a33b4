#pragma once

#include <memory>
#include <sycl/sycl.hpp>

#include "../backend.hpp"
#include "contexts.hpp"

namespace safe_sycl {

// With no pool, the stream has a context of its own. A device that does not share the host's memory
// needs that, since its allocations belong to one context.
std::unique_ptr<Stream> open_sycl_stream(const sycl::device& device, const DeviceInfo& info,
                                         ContextPool* pool);

}  // namespace safe_sycl
