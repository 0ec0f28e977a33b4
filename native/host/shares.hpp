// Divides the rows into shares, which threads take in order, and joins what comes of them.
#pragma once

#include "work.hpp"

namespace safe_sycl::host {

// Gives the number of kept rows, and the failures in row order.
Outcome run_in_shares(Work& work);

}  // namespace safe_sycl::host
