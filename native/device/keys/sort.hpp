// A stable sort on a device.
#pragma once

#include <cstdint>

#include "../launcher.hpp"

namespace safe_sycl::device {

// Gives the positions of the keys in ascending order, as u32. Each key is `words` unsigned words,
// with the most significant first. There must be at least one. It gives only the first `wanted`,
// which must not be 0, and few are quicker to find.
Array sorted_positions(Launcher& space, Array keys, std::uint64_t words,
                       std::uint64_t wanted = UINT64_MAX);

}  // namespace safe_sycl::device
