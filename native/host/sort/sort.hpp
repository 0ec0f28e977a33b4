// A stable sort of rows on the host.
#pragma once

#include <atomic>
#include <span>

#include "../key_commands.hpp"

namespace safe_sycl::host {

// Once `cancelled` is set, it soon returns, and its outputs mean nothing.
void sort(const Sort& command, std::span<const Region> regions, const std::atomic<bool>& cancelled);

}  // namespace safe_sycl::host
