// A queue's memory on one device. Taking it from a driver is slow, and freeing it can wait for the
// whole device, so a dropped block joins a pool here and serves a later allocation. The queue's
// thread trims the pool.
#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "backend.hpp"

namespace safe_sycl {

struct Block {
  mutable void* address;  // null from Memory::promise until Memory::provide
  std::size_t capacity;   // a multiple of 256, so a kernel may round its last access up to 16 bytes
  bool on_host;
  // Part of another block: its capacity is exact, and it is aligned only to its element.
  bool is_view = false;
  std::shared_ptr<const Block> whole{};  // of a view
  // Why it still holds an earlier array's bytes. Only the queue's thread touches this.
  mutable std::optional<Fault> spoiled{};
};

// Throws unless the bytes lie within the block.
std::shared_ptr<const Block> view_of(const std::shared_ptr<const Block>& block, std::size_t offset,
                                     std::size_t bytes);

class Memory : public std::enable_shared_from_this<Memory> {
 public:
  Memory(std::shared_ptr<Allocator> allocator, DeviceInfo device);
  ~Memory();
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  // The contents are left over from earlier use. Work that uses a block must share it until done.
  std::shared_ptr<const Block> allocate(std::size_t bytes);
  // The same in two halves, so that the thread that asks need not be the one that waits.
  std::shared_ptr<const Block> promise(std::size_t bytes);
  void provide(const Block& promised);

  // Gives back what is beyond the pool's limit.
  void trim();
  void empty() { trim_to(0); }

 private:
  struct Piece {
    void* address = nullptr;
    std::size_t bytes = 0;
  };
  struct Owner;

  Piece reuse(std::size_t bytes);
  void keep(Piece piece);
  void trim_to(std::size_t limit);
  void empty_all_on_device() const;
  [[noreturn]] void no_room(std::size_t bytes) const;

  std::shared_ptr<Allocator> allocator_;
  DeviceInfo device_;
  std::size_t pool_limit_;
  // Held while blocks go back to the device, so that an allocation can wait for the room they free.
  std::mutex trimming_;
  std::mutex mutex_;
  std::list<Piece> spare_;  // newest first
  std::size_t spare_bytes_ = 0;
};

}  // namespace safe_sycl
