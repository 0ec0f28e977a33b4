#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>

namespace safe_sycl {

// Faulting a large fresh block in 4 KiB pages takes ten times as long as the kernel that fills it.
inline void prefer_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(memory) % huge_page;
  if (bytes < lead + huge_page) return;
  // Only advice: where it is refused, the memory is merely slower.
  madvise(static_cast<char*>(memory) + lead, (bytes - lead) / huge_page * huge_page, MADV_HUGEPAGE);
}

}  // namespace safe_sycl
