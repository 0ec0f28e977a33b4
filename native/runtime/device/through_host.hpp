#pragma once

#include <atomic>
#include <span>

#include "../execution.hpp"

namespace safe_sycl::device {

// Has the host work out the totals of a program of one segment, whose inputs may be on the device.
// They are downloaded a piece at a time.
Outcome total_on_host(const Execution& execution, std::span<const Region> regions, Stream& stream,
                      const std::atomic<bool>& cancelled);

}  // namespace safe_sycl::device
