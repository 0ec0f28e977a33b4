#include "result_pool.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <deque>
#include <list>
#include <mutex>
#include <unordered_map>

#include "../backends/backend.hpp"
#include "../platform/huge_pages.hpp"
#include "../platform/system.hpp"
#include "v8_buffers.hpp"

namespace safe_sycl::binding {
namespace {

constexpr std::size_t spare_bytes_kept = std::size_t{256} << 20;

// Sizes are rounded up, by at most an eighth, so that results of nearly one size can share memory.
std::size_t capacity_for(std::size_t bytes) {
  return round_up(bytes, std::clamp<std::size_t>(std::bit_floor(bytes) / 8, 1, huge_page));
}

// New memory is zeroed, so a buffer can never show anything but an earlier result. A large block is
// mapped by itself, and so goes back to the system when it is freed. Small ones are not, because a
// process may only have so many mappings.
void* allocate(std::size_t bytes) {
  return bytes < huge_page ? std::calloc(bytes, 1) : platform::map_pages(bytes);
}

void release(void* memory, std::size_t bytes) {
  if (bytes < huge_page) return std::free(memory);
  platform::unmap_pages(memory, bytes);
}

// One pool serves the whole process, because a buffer can move to another thread and be collected
// on any.
class Pool {
 public:
  // Gives the newest spare of that size, which is the likeliest to be in the cache, or else null.
  void* take(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    const auto alike = by_size_.find(bytes);
    if (alike == by_size_.end() || alike->second.empty()) return nullptr;
    void* const address = alike->second.back()->address;
    spares_.erase(alike->second.back());
    alike->second.pop_back();
    spare_bytes_ -= bytes;
    return address;
  }

  // Frees the oldest spares if there are then too many.
  void give_back(void* address, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    by_size_[bytes].push_back(spares_.insert(spares_.end(), {address, bytes}));
    for (spare_bytes_ += bytes; spare_bytes_ > spare_bytes_kept; spares_.pop_front()) {
      const Spare& oldest = spares_.front();
      by_size_[oldest.bytes].pop_front();
      release(oldest.address, oldest.bytes);
      spare_bytes_ -= oldest.bytes;
    }
  }

 private:
  struct Spare {
    void* address;
    std::size_t bytes;
  };

  std::mutex mutex_;
  std::list<Spare> spares_;  // oldest first, as in each of the lists below
  std::unordered_map<std::size_t, std::deque<std::list<Spare>::iterator>> by_size_;
  std::size_t spare_bytes_ = 0;
};

// Never destroyed, because V8 may free a buffer after the statics are gone.
Pool& pool() {
  static auto* const instance = new Pool;
  return *instance;
}

// V8 frees short-lived buffers by a quick collection, but considers one only when it allocates a
// buffer itself. Ours alone would pile up until a full collection, whose cost grows with the heap.
// So it is asked for a tiny buffer of its own every few megabytes.
void let_v8_collect(Napi::Env env, std::size_t bytes) {
  constexpr std::size_t bytes_between_chances = std::size_t{2} << 20;
  thread_local std::size_t since_last = 0;
  since_last += bytes;
  if (since_last < bytes_between_chances) return;
  since_last = 0;
  Napi::ArrayBuffer::New(env, 1);
}

}  // namespace

Napi::Value pooled_buffer(Napi::Env env, std::size_t bytes) {
  // A larger buffer could never be kept, and V8 aborts on one that is beyond its own limit.
  if (bytes == 0 || bytes > spare_bytes_kept) return env.Undefined();
  let_v8_collect(env, bytes);
  const std::size_t capacity = capacity_for(bytes);
  void* memory = pool().take(capacity);
  if (memory == nullptr) memory = allocate(capacity);
  if (memory == nullptr) return env.Undefined();
  return v8_buffers()->adopt(env, memory, bytes,
                             [](void* data, std::size_t length, void* /*hint*/) {
                               pool().give_back(data, capacity_for(length));
                             });
}

}  // namespace safe_sycl::binding
