#pragma once

#include <napi.h>

#include <cstddef>
#include <memory>

namespace safe_sycl::binding {

// Shares ownership of the first `bytes` of a typed array or DataView. The memory then stays valid
// if the buffer is collected or transferred or its thread ends, and any thread may let go of it.
// A resizable buffer can still shrink, so lib/ never passes one.
std::shared_ptr<char> share_host_memory(Napi::Value view, std::size_t bytes);

}  // namespace safe_sycl::binding
