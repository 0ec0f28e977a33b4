// Numbers the different keys of some rows on the host.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "../key_commands.hpp"

namespace safe_sycl::host {

// Gives how many different keys there are. Once `cancelled` is set, it soon returns, and neither
// that nor its outputs mean anything.
std::uint64_t index(const Index& command, std::span<const Region> regions,
                    const std::atomic<bool>& cancelled);

}  // namespace safe_sycl::host
