// Runs a program on the host, on as many threads as are worth waking.
#pragma once

#include <atomic>
#include <span>

#include "execution.hpp"

namespace safe_sycl::host {

// Once `cancelled` is set, it soon returns an outcome that means nothing.
Outcome execute(const Execution& execution, std::span<const Region> regions,
                const std::atomic<bool>& cancelled);

}  // namespace safe_sycl::host
