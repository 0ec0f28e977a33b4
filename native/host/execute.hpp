// Runs a program on the host, on as many threads as it repays.
#pragma once

#include <atomic>
#include <cstddef>
#include <span>

#include "execution.hpp"

namespace safe_sycl::host {

// Whether it takes about as long as handing it to another thread would.
bool is_small(const Execution& execution);

// Once `cancelled` is set, it soon returns an outcome that means nothing.
Outcome execute(const Execution& execution, std::span<const Region> regions,
                const std::atomic<bool>& cancelled);

}  // namespace safe_sycl::host
