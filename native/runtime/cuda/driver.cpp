#include "driver.hpp"

#include <dlfcn.h>

#include <string>

#include "../backend.hpp"

namespace safe_sycl::cuda {
namespace {

Driver load_driver() {
  void* const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw Fault(Fault::Code::backend, dlerror());
  const auto find = [&](const char* name) {
    void* const function = dlsym(library, name);
    if (function == nullptr) throw Fault(Fault::Code::backend, dlerror());
    return function;
  };
  Driver loaded{};
#define SAFE_SYCL_FIND(name, suffix, ...) \
  loaded.name = reinterpret_cast<decltype(loaded.name)>(find(#name suffix));
  SAFE_SYCL_CUDA_FUNCTIONS(SAFE_SYCL_FIND)
#undef SAFE_SYCL_FIND
  return loaded;
}

}  // namespace

const Driver& driver() {
  static const Driver loaded = load_driver();
  return loaded;
}

void require(Result result, const char* doing) {
  if (result == success) return;
  const char* text = nullptr;
  driver().cuGetErrorString(result, &text);
  throw Fault(result == out_of_memory ? Fault::Code::out_of_memory : Fault::Code::backend,
              std::string("CUDA error ") + std::to_string(result) + " while " + doing + ": " +
                  (text != nullptr ? text : "unknown"));
}

Owned make_stream(Handle context) {
  constexpr unsigned non_blocking = 1;
  Handle stream = nullptr;
  require(driver().cuStreamCreate(&stream, non_blocking), "creating a stream");
  return {stream, {context, driver().cuStreamDestroy}};
}

Owned make_pinned(Handle context, std::size_t bytes) {
  void* memory = nullptr;
  require(driver().cuMemAllocHost(&memory, bytes), "allocating pinned memory");
  return {memory, {context, driver().cuMemFreeHost}};
}

}  // namespace safe_sycl::cuda
