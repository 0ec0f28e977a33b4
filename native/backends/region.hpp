#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "memory.hpp"

namespace safe_sycl {

// Memory that a job uses: a device's if `block` is set, the host's if `host` is, and otherwise
// none.
struct Region {
  std::shared_ptr<const Block> block;
  std::shared_ptr<std::byte> host;
  std::size_t bytes = 0;
  bool read = false;      // kernels need the host's contents
  bool written = false;   // the host needs what kernels leave there
  bool fresh = false;     // newly allocated and not touched yet
  bool provided = false;  // a task has put memory of its own here, of another size

  [[nodiscard]] std::byte* address() const {
    return block ? static_cast<std::byte*>(block->address) : host.get();
  }
};

// By address, because two SharedArrayBuffer objects can be one memory without JavaScript knowing.
inline bool overlap(const Region& a, const Region& b) {
  const auto start = [](const Region& r) { return reinterpret_cast<std::uintptr_t>(r.address()); };
  if (a.bytes == 0 || b.bytes == 0) return false;
  return !a.block == !b.block && start(a) < start(b) + b.bytes && start(b) < start(a) + a.bytes;
}

}  // namespace safe_sycl
