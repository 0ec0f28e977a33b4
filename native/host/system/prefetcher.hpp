#pragma once

#include <cstdint>

namespace safe_sycl::host {

// Asks for the memory well ahead of these elements. A loop that takes one row at a time needs this,
// because its own loads keep too few cache lines in flight to use the memory's bandwidth.
template <class... T>
[[gnu::always_inline]] inline void prefetch_beyond(const T*... element) {
  constexpr std::uintptr_t distance = 2048;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  (__builtin_prefetch(
       reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(element) + distance)),
   ...);
}

}  // namespace safe_sycl::host
