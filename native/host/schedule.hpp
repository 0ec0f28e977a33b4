// Decides how the host runs a program: on how many threads, and how many rows at a time.
#pragma once

#include <cstddef>

#include "execution.hpp"

namespace safe_sycl::host {

struct Schedule {
  std::size_t threads;
  std::size_t tile_rows;
  bool prefetches;
  bool sifts;  // its first filters run ahead, in a Sieve
};

Schedule schedule_of(const Execution& execution);

// Whether running it takes no longer than handing it to a queue's thread and hearing back would.
bool is_small(const Execution& execution);

}  // namespace safe_sycl::host
