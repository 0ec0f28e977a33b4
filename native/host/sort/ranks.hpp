// For each row, how many rows with the same first key sort before it.
#pragma once

#include <cstdint>
#include <span>

#include "sorter.hpp"

namespace safe_sycl::host::sorting {

// Ranks the rows of a stretch in which the first key ascends, with no need of their order. It gives
// up, and returns false, at a long run of one key.
bool rank_short_runs(Keys keys, const Stretch& stretch, std::span<std::uint32_t> ranks);

// Ranks the rows of a part of the order that starts where the first key changes.
void rank_sorted(const KeyWords& first, std::span<const std::uint32_t> order,
                 std::span<std::uint32_t> ranks, const Team& team);

}  // namespace safe_sycl::host::sorting
