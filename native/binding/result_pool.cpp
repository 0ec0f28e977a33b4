#include "result_pool.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <list>
#include <mutex>

#include "../backends/backend.hpp"
#include "v8_buffers.hpp"

namespace safe_sycl::binding {
namespace {

constexpr std::size_t spare_bytes_kept = std::size_t{256} << 20;
constexpr std::size_t size_step = std::size_t{2} << 20;

// For the whole process: a buffer can move to another thread, and be collected on any.
class Pool {
 public:
  void* take(std::size_t bytes) {
    std::unique_lock lock(mutex_);
    const auto found = std::ranges::find(spare_, bytes, &Pages::bytes);
    if (found != spare_.end()) {
      void* const address = found->address;
      spare_bytes_ -= bytes;
      spare_.erase(found);
      return address;
    }
    lock.unlock();
    void* const fresh =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return fresh == MAP_FAILED ? nullptr : fresh;
  }

  void give_back(void* address, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    spare_.insert(bytes > spare_bytes_kept ? spare_.end() : spare_.begin(), {address, bytes});
    for (spare_bytes_ += bytes; spare_bytes_ > spare_bytes_kept; spare_.pop_back()) {
      munmap(spare_.back().address, spare_.back().bytes);
      spare_bytes_ -= spare_.back().bytes;
    }
  }

 private:
  struct Pages {
    void* address;
    std::size_t bytes;
  };

  std::mutex mutex_;
  std::list<Pages> spare_;  // newest first
  std::size_t spare_bytes_ = 0;
};

// Never destroyed, because V8 may free a buffer after the statics are gone.
Pool& pool() {
  static auto* const instance = new Pool;
  return *instance;
}

}  // namespace

Napi::Value pooled_buffer(Napi::Env env, std::size_t bytes) {
  // A larger one could never be kept, and V8 aborts on one that is beyond its own limit.
  const bool poolable = bytes != 0 && bytes <= spare_bytes_kept;
  void* const memory = poolable ? pool().take(round_up(bytes, size_step)) : nullptr;
  if (memory == nullptr) return env.Undefined();
  return v8_buffers()->adopt(env, memory, bytes,
                             [](void* data, std::size_t length, void* /*hint*/) {
                               pool().give_back(data, round_up(length, size_step));
                             });
}

}  // namespace safe_sycl::binding
