#include "memory.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <utility>
#include <vector>

namespace safe_sycl {
namespace {

// A CPU's memory is the rest of the program's too, and is quick to take again.
constexpr std::size_t cpu_pool_bytes = std::size_t{160} << 20;
constexpr std::size_t spare_blocks_kept = 256;

// Sizes within an eighth of each other share a class, so that blocks find a second use.
std::size_t capacity_for(std::size_t bytes) {
  const std::size_t step = std::clamp<std::size_t>(std::bit_floor(bytes) / 8, 256, 2 << 20);
  return round_up(std::max<std::size_t>(bytes, 1), step);
}

struct Pools {
  std::mutex mutex;
  std::vector<Memory*> all;
};

// Never destroyed, since a queue's thread may outlive the statics.
Pools& pools() {
  static auto* const instance = new Pools;
  return *instance;
}

}  // namespace

std::shared_ptr<const Block> view_of(const std::shared_ptr<const Block>& block, std::size_t offset,
                                     std::size_t bytes) {
  if (block->address == nullptr || offset > block->capacity || bytes > block->capacity - offset) {
    throw Fault(Fault::Code::argument, "a view exceeds its device array");
  }
  return std::make_shared<const Block>(Block{static_cast<std::byte*>(block->address) + offset,
                                             bytes, block->on_host, true,
                                             block->is_view ? block->whole : block});
}

struct Memory::Owner : Block {
  mutable std::size_t piece_bytes = 0;  // a piece from the pool may be larger than the block
};

Memory::Memory(std::shared_ptr<Allocator> allocator, DeviceInfo device)
    : allocator_(std::move(allocator)),
      device_(std::move(device)),
      pool_limit_(device_.is_gpu ? device_.memory_bytes / 2 : cpu_pool_bytes) {
  const std::lock_guard lock(pools().mutex);
  pools().all.push_back(this);
}

Memory::~Memory() {
  empty();
  const std::lock_guard lock(pools().mutex);
  std::erase(pools().all, this);
}

std::shared_ptr<const Block> Memory::allocate(std::size_t bytes) {
  std::shared_ptr<const Block> block = promise(bytes);
  provide(*block);
  return block;
}

std::shared_ptr<const Block> Memory::promise(std::size_t bytes) {
  if (bytes > device_.memory_bytes) no_room(bytes);
  const std::size_t most = device_.max_allocation_bytes / 256 * 256;
  if (bytes > most) {
    throw Fault(Fault::Code::out_of_memory,
                "out of device memory: " + device_.name + " allows one array at most " +
                    std::to_string(most) + " bytes, and this needs " + std::to_string(bytes));
  }
  return {new Owner{{nullptr, std::min(capacity_for(bytes), most), device_.backend == "host"}},
          [self = shared_from_this()](const Owner* block) {
            if (block->address != nullptr) self->keep({block->address, block->piece_bytes});
            delete block;
          }};
}

void Memory::provide(const Block& promised) {
  const std::size_t bytes = promised.capacity;
  Piece piece = reuse(bytes);
  if (piece.address == nullptr) piece = {allocator_->allocate(bytes), bytes};
  if (piece.address == nullptr) {
    empty_all_on_device();
    piece.address = allocator_->allocate(bytes);
  }
  if (piece.address == nullptr) no_room(bytes);
  static_cast<const Owner&>(promised).piece_bytes = piece.bytes;
  promised.address = piece.address;
}

void Memory::no_room(std::size_t bytes) const {
  throw Fault(Fault::Code::out_of_memory, "out of device memory: no room for " +
                                              std::to_string(bytes) + " bytes on a device with " +
                                              std::to_string(device_.memory_bytes));
}

void Memory::trim() { trim_to(pool_limit_); }

void Memory::empty_all_on_device() const {
  const std::lock_guard lock(pools().mutex);
  for (Memory* const pool : pools().all) {
    if (pool->device_.id == device_.id) pool->empty();
  }
}

// The smallest that is large enough, unless it would waste more than a quarter.
Memory::Piece Memory::reuse(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  const auto waste = [&](const Piece& piece) {
    return piece.bytes >= bytes ? piece.bytes - bytes : SIZE_MAX;
  };
  const auto best = std::ranges::min_element(spare_, {}, waste);
  if (best == spare_.end() || waste(*best) > bytes / 4) return {};
  const Piece piece = *best;
  spare_bytes_ -= piece.bytes;
  spare_.erase(best);
  return piece;
}

void Memory::keep(Piece piece) {
  const std::lock_guard lock(mutex_);
  // One that is too large to stay goes first, rather than pushing all the others out.
  spare_.insert(piece.bytes > pool_limit_ ? spare_.end() : spare_.begin(), piece);
  spare_bytes_ += piece.bytes;
}

void Memory::trim_to(std::size_t limit) {
  const std::lock_guard trimming(trimming_);
  std::unique_lock lock(mutex_);
  while (spare_bytes_ > limit || spare_.size() > spare_blocks_kept) {
    const Piece piece = spare_.back();
    spare_.pop_back();
    spare_bytes_ -= piece.bytes;
    lock.unlock();
    allocator_->release(piece.address, piece.bytes);
    lock.lock();
  }
}

}  // namespace safe_sycl
