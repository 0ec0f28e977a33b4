#pragma once

#include <optional>
#include <string>
#include <sycl/sycl.hpp>

namespace safe_sycl {

// A kernel of a loaded pack, as its launches on this queue will find it. Compiles it if need be.
inline std::optional<sycl::kernel> compiled_kernel(const sycl::queue& queue,
                                                   const std::string& symbol) {
  for (const sycl::kernel_id& id : sycl::get_kernel_ids()) {
    if (symbol != id.get_name()) continue;
    return sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(),
                                                                   {queue.get_device()}, {id})
        .get_kernel(id);
  }
  return std::nullopt;
}

}  // namespace safe_sycl
