// A stable sort on a device.
#pragma once

#include <cstdint>

#include "workspace.hpp"

namespace safe_sycl::device {

// Gives the positions of the keys in ascending order, as u32. Each key is `words` unsigned words,
// with the most significant first. There must be at least one.
Array sorted_positions(Workspace& space, Array keys, std::uint64_t words);

}  // namespace safe_sycl::device
