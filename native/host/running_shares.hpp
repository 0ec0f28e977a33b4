// Runs a program that has running values on several threads, where that gives the same results.
#pragma once

#include <optional>
#include <span>

#include "work.hpp"

namespace safe_sycl::host {

// Gives nothing if the rows must be taken in order on one thread. The carry is then as it was.
std::optional<Outcome> run_running_shares(const Work& work, std::span<const Region> regions);

}  // namespace safe_sycl::host
