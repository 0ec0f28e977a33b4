#include "memory.hpp"

#include <algorithm>
#include <bit>
#include <string>

namespace safe_sycl {
namespace {

constexpr std::size_t spare_bytes_kept = std::size_t{160} << 20;
constexpr std::size_t spare_blocks_kept = 256;

// Sizes within an eighth of each other share a class, so that blocks find a second use.
std::size_t capacity_for(std::size_t bytes) {
  const std::size_t step = std::clamp<std::size_t>(std::bit_floor(bytes) / 8, 256, 2 << 20);
  return round_up(std::max<std::size_t>(bytes, 1), step);
}

}  // namespace

std::shared_ptr<const Block> Memory::allocate(std::size_t bytes) {
  const std::size_t capacity = capacity_for(bytes);
  void* address = nullptr;
  if (bytes <= device_bytes_) {
    address = reuse(capacity);
    if (address == nullptr) address = allocator_->allocate(capacity);
    if (address == nullptr) {
      trim_to(0);
      address = allocator_->allocate(capacity);
    }
  }
  if (address == nullptr) {
    throw Fault(Fault::Code::out_of_memory, "out of device memory: no room for " +
                                                std::to_string(bytes) + " bytes on a device with " +
                                                std::to_string(device_bytes_));
  }
  return {new Block{address, capacity, on_host_}, [self = shared_from_this()](const Block* block) {
            self->keep(*block);
            delete block;
          }};
}

void Memory::trim() { trim_to(spare_bytes_kept); }

void* Memory::reuse(std::size_t capacity) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(spare_, capacity, &Block::capacity);
  if (found == spare_.end()) return nullptr;
  void* const address = found->address;
  spare_bytes_ -= capacity;
  spare_.erase(found);
  return address;
}

void Memory::keep(Block block) {
  const std::lock_guard lock(mutex_);
  // One that is too large to stay goes first, rather than pushing all the others out.
  spare_.insert(block.capacity > spare_bytes_kept ? spare_.end() : spare_.begin(), block);
  spare_bytes_ += block.capacity;
}

void Memory::trim_to(std::size_t limit) {
  const std::lock_guard trimming(trimming_);
  std::unique_lock lock(mutex_);
  while (spare_bytes_ > limit || spare_.size() > spare_blocks_kept) {
    const Block block = spare_.back();
    spare_.pop_back();
    spare_bytes_ -= block.capacity;
    lock.unlock();
    allocator_->release(block.address, block.capacity);
    lock.lock();
  }
}

}  // namespace safe_sycl
