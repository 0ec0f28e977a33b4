// The threads that help with large jobs. They serve the whole process, and start when first needed.
#pragma once

#include <cstddef>
#include <functional>

namespace safe_sycl::host {

// How many threads one job may use, its own included.
void limit_threads(std::size_t count);
std::size_t thread_limit();

// Calls work(0) here, and work(1) up to work(most - 1) on whichever helpers are free before that
// returns. There may be none, so `work` must take its tasks from a common supply until that is
// empty. Returns when every call has, and then throws the first exception.
void share_work(std::size_t most, const std::function<void(std::size_t)>& work);

// Calls task(0) to task(count - 1), on up to `threads` threads.
void for_each_task(std::size_t count, std::size_t threads,
                   const std::function<void(std::size_t)>& task);

}  // namespace safe_sycl::host
