// The few CUDA driver functions that we call, found at run time. Declaring them here means that
// neither building nor running needs a CUDA toolkit.
#pragma once

#include <cstddef>
#include <memory>

namespace safe_sycl::cuda {

using Result = int;
using Handle = void*;  // a context, stream, event, module or function
inline constexpr Result success = 0;
inline constexpr Result out_of_memory = 2;

// Device addresses are 64-bit integers to the driver, and are passed exactly as pointers are.
#define SAFE_SYCL_CUDA_FUNCTIONS(F)                                                             \
  F(cuInit, "", unsigned)                                                                       \
  F(cuGetErrorString, "", Result, const char**)                                                 \
  F(cuDeviceGetCount, "", int*)                                                                 \
  F(cuDeviceGet, "", int*, int)                                                                 \
  F(cuDeviceGetName, "", char*, int, int)                                                       \
  F(cuDeviceGetAttribute, "", int*, int, int)                                                   \
  F(cuDeviceTotalMem, "_v2", std::size_t*, int)                                                 \
  F(cuDevicePrimaryCtxRetain, "", Handle*, int)                                                 \
  F(cuCtxCreate, "_v2", Handle*, unsigned, int)                                                 \
  F(cuCtxDestroy, "_v2", Handle)                                                                \
  F(cuCtxPushCurrent, "_v2", Handle)                                                            \
  F(cuCtxPopCurrent, "_v2", Handle*)                                                            \
  F(cuStreamCreate, "", Handle*, unsigned)                                                      \
  F(cuStreamDestroy, "_v2", Handle)                                                             \
  F(cuStreamSynchronize, "", Handle)                                                            \
  F(cuMemAlloc, "_v2", void**, std::size_t)                                                     \
  F(cuMemFree, "_v2", void*)                                                                    \
  F(cuMemAllocHost, "_v2", void**, std::size_t)                                                 \
  F(cuMemFreeHost, "", void*)                                                                   \
  F(cuMemcpyHtoDAsync, "_v2", void*, const void*, std::size_t, Handle)                          \
  F(cuMemcpyDtoHAsync, "_v2", void*, const void*, std::size_t, Handle)                          \
  F(cuMemcpyDtoDAsync, "_v2", void*, const void*, std::size_t, Handle)                          \
  F(cuMemsetD8Async, "", void*, unsigned char, std::size_t, Handle)                             \
  F(cuModuleLoadDataEx, "", Handle*, const void*, unsigned, int*, void**)                       \
  F(cuLinkCreate, "_v2", unsigned, int*, void**, Handle*)                                       \
  F(cuLinkAddData, "_v2", Handle, int, void*, std::size_t, const char*, unsigned, int*, void**) \
  F(cuLinkComplete, "", Handle, void**, std::size_t*)                                           \
  F(cuLinkDestroy, "", Handle)                                                                  \
  F(cuModuleUnload, "", Handle)                                                                 \
  F(cuModuleGetFunction, "", Handle*, Handle, const char*)                                      \
  F(cuModuleGetGlobal, "_v2", void**, std::size_t*, Handle, const char*)                        \
  F(cuFuncGetAttribute, "", int*, int, Handle)                                                  \
  F(cuFuncSetAttribute, "", Handle, int, int)                                                   \
  F(cuFuncSetCacheConfig, "", Handle, int)                                                      \
  F(cuLaunchKernel, "", Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,     \
    unsigned, Handle, void**, void**)

struct Driver {
#define SAFE_SYCL_DECLARE(name, suffix, ...) Result (*name)(__VA_ARGS__);
  SAFE_SYCL_CUDA_FUNCTIONS(SAFE_SYCL_DECLARE)
#undef SAFE_SYCL_DECLARE
};

// Throws if there is no driver, or one too old to have these functions.
const Driver& driver();

// Throws a Fault in the driver's own words, unless `result` is success.
void require(Result result, const char* doing);

// Makes a context current for a scope, and leaves the thread as other CUDA users had it.
class Current {
 public:
  explicit Current(Handle context) : pushed_(driver().cuCtxPushCurrent(context) == success) {}
  ~Current() {
    Handle popped = nullptr;
    if (pushed_) driver().cuCtxPopCurrent(&popped);
  }
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;

 private:
  bool pushed_;
};

// Owns something that the driver made in a context.
struct Destroy {
  Handle context;
  Result (*destroy)(void*);

  void operator()(void* resource) const {
    const Current current(context);
    destroy(resource);
  }
};
using Owned = std::unique_ptr<void, Destroy>;

// These need `context` to be current.
Owned make_stream(Handle context);
Owned make_pinned(Handle context, std::size_t bytes);

}  // namespace safe_sycl::cuda
