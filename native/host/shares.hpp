// Divides the rows into shares, which threads take in order, and joins what comes of them.
#pragma once

#include "work.hpp"

namespace safe_sycl::host {

// Gives the number of kept rows, and the failures in row order. A program with running values has
// just one share, unless `running` has the values at the start of each of several equal ones.
Outcome run_in_shares(Work& work, std::span<const RunningValues> running = {});

}  // namespace safe_sycl::host
