// Level Zero keeps a cache preference on the kernel, and SYCL has no way to ask for the default
// again. Left alone, one launch's preference would hold for all the later ones.
#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <string>
#include <sycl/sycl.hpp>
#include <unordered_set>

#include "../backend.hpp"
#include "compiled_kernel.hpp"

namespace safe_sycl {

class CachePreferences {
 public:
  void before_launch(const sycl::queue& queue, const Kernel& kernel, cache_preference wanted) {
    if (queue.get_backend() != level_zero) return;
    if (wanted != cache_preference::none) {
      preferring_.insert(kernel.symbol);
    } else if (preferring_.erase(kernel.symbol) != 0) {
      restore_default(queue, kernel.symbol);
    }
  }

 private:
  static constexpr auto level_zero = sycl::backend::ext_oneapi_level_zero;

  static void restore_default(const sycl::queue& queue, const std::string& symbol) {
    // SYCL has opened the loader, and keeps it open.
    static void* const loader = dlopen("libze_loader.so.1", RTLD_NOW | RTLD_NOLOAD);
    void* const set = loader != nullptr ? dlsym(loader, "zeKernelSetCacheConfig") : nullptr;
    const auto kernel = set != nullptr ? compiled_kernel(queue, symbol) : std::nullopt;
    if (!kernel) return;
    void* const native = sycl::get_native<level_zero>(*kernel);
    // A driver may refuse, as it may any preference.
    reinterpret_cast<int (*)(void*, std::uint32_t)>(set)(native, 0);
  }

  std::unordered_set<std::string> preferring_;  // by symbol
};

}  // namespace safe_sycl
