// The task that reads JavaScript values. lib/runtime/values/filler.ts gives it its arguments.
#pragma once

#include "task.hpp"

namespace safe_sycl::host {

void read_values(Task& task);

}  // namespace safe_sycl::host
