#pragma once

#include <napi.h>

#include <cstddef>

namespace safe_sycl::binding {

// An ordinary, transferable ArrayBuffer whose memory may have been a collected result's. Zeroing
// memory or touching fresh pages costs more than the loop that fills them. It is NOT zeroed, so
// nobody may see it until all of it has been written. Undefined if there is no room. v8_buffers()
// must not be null.
Napi::Value pooled_buffer(Napi::Env env, std::size_t bytes);

}  // namespace safe_sycl::binding
