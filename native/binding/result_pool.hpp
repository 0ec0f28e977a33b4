#pragma once

#include <napi.h>

#include <cstddef>

namespace safe_sycl::binding {

// An ordinary, transferable ArrayBuffer whose memory may have been a collected result's. Fresh
// pages cost more than the kernel that fills them. It is NOT zeroed, so nobody may see it until all
// of it has been written. Undefined if there is no room. It needs v8_buffers().
Napi::Value pooled_buffer(Napi::Env env, std::size_t bytes);

}  // namespace safe_sycl::binding
