// A queue's memory on one device. Freeing it can wait for the whole device, so a dropped block only
// joins a list here; the queue's thread trims that list, and what is left serves later allocations.
#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>

#include "backend.hpp"

namespace safe_sycl {

struct Block {
  void* address;
  std::size_t capacity;  // a multiple of 256, so a kernel may round its last access up to 16 bytes
  bool on_host;
};

class Memory : public std::enable_shared_from_this<Memory> {
 public:
  Memory(std::shared_ptr<Allocator> allocator, const DeviceInfo& device)
      : allocator_(std::move(allocator)),
        device_bytes_(device.memory_bytes),
        on_host_(device.backend == "host") {}
  ~Memory() { trim_to(0); }
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  // The contents are left over from earlier use. Work that uses a block must share it until done.
  std::shared_ptr<const Block> allocate(std::size_t bytes);
  void trim();

 private:
  void* reuse(std::size_t capacity);
  void keep(Block block);
  void trim_to(std::size_t limit);

  std::shared_ptr<Allocator> allocator_;
  std::uint64_t device_bytes_;
  bool on_host_;
  // Held while blocks go back to the device, so that an allocation can wait for the room they free.
  std::mutex trimming_;
  std::mutex mutex_;
  std::list<Block> spare_;  // newest first
  std::size_t spare_bytes_ = 0;
};

}  // namespace safe_sycl
