#include "pages.hpp"

#include <atomic>

#include "../../platform/huge_pages.hpp"

namespace safe_sycl::host {
namespace {

std::atomic<std::uint64_t> limit{0};
std::atomic<std::uint64_t> in_use{0};

std::align_val_t alignment_for(std::size_t bytes) {
  return std::align_val_t{bytes >= huge_page ? huge_page : 64};
}

}  // namespace

void limit_memory(std::uint64_t bytes) { limit = bytes; }

void* take_memory(std::size_t bytes) {
  const bool fits = (in_use += bytes) <= limit && bytes <= limit;
  void* const memory = fits ? ::operator new(bytes, alignment_for(bytes), std::nothrow) : nullptr;
  if (memory == nullptr) {
    in_use -= bytes;
    throw std::bad_alloc();
  }
  prefer_huge_pages(memory, bytes);
  return memory;
}

void return_memory(void* memory, std::size_t bytes) noexcept {
  free_memory(memory, bytes);
  disown_memory(bytes);
}

void disown_memory(std::size_t bytes) noexcept { in_use -= bytes; }

void free_memory(void* memory, std::size_t bytes) noexcept {
  ::operator delete(memory, alignment_for(bytes));
}

}  // namespace safe_sycl::host
