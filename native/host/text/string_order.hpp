#pragma once

#include <cstdint>

#include "../system/pages.hpp"
#include "numbering.hpp"

namespace safe_sycl::host {

// The numbers in the order of their strings, as JavaScript sorts them: by UTF-16 code units. If the
// task is cancelled, the order means nothing.
List<std::uint32_t> string_order(const Numbering& strings, const Task& task);

}  // namespace safe_sycl::host
