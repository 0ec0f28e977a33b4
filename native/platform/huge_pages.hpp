#pragma once

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <cstddef>
#include <cstdint>

namespace safe_sycl {

inline constexpr std::size_t huge_page = std::size_t{2} << 20;

// Faulting a large fresh block in 4 KiB pages takes ten times as long as the loop that fills it.
inline void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(memory) % huge_page;
  if (bytes < lead + huge_page) return;
  // Only advice: where it is refused, the memory is merely slower.
  madvise(static_cast<char*>(memory) + lead, (bytes - lead) / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

}  // namespace safe_sycl
