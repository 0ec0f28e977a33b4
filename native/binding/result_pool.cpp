#include "result_pool.hpp"

#include <dlfcn.h>
#include <sys/mman.h>

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

#include "../runtime/backend.hpp"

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

template <class Function>
Function* find(const char* symbol) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, symbol));
}

// Node-API's external buffers cannot be transferred, and are freed under a running kernel when
// their worker ends. V8's own are neither; see host_memory.cpp for why they are found by name.
struct V8 {
  struct Store {};
  using Release = void(void* data, std::size_t bytes, void* hint);

  void* (*current_isolate)() = find<void*()>("_ZN2v87Isolate10GetCurrentEv");
  void (*destroy_store)(Store*) = find<void(Store*)>("_ZN2v812BackingStoreD1Ev");
  std::unique_ptr<Store> (*new_store)(void*, std::size_t, Release*, void*) =
      find<std::unique_ptr<Store>(void*, std::size_t, Release*, void*)>(
          "_ZN2v811ArrayBuffer15NewBackingStoreEPvmPFvS1_mS1_ES1_");
  napi_value (*new_buffer)(void*, std::shared_ptr<Store>) =
      find<napi_value(void*, std::shared_ptr<Store>)>(
          "_ZN2v811ArrayBuffer3NewEPNS_7IsolateESt10shared_ptrINS_12BackingStoreEE");

  [[nodiscard]] bool complete() const {
    return current_isolate != nullptr && destroy_store != nullptr && new_store != nullptr &&
           new_buffer != nullptr;
  }
};

}  // namespace

Napi::Value pooled_buffer(Napi::Env env, std::size_t bytes) {
  static const V8 v8;
  // A larger one could never be kept, and V8 aborts on one that is beyond its own limit.
  const bool poolable = v8.complete() && bytes != 0 && bytes <= spare_bytes_kept;
  void* const memory = poolable ? pool().take(round_up(bytes, size_step)) : nullptr;
  if (memory == nullptr) return env.Undefined();

  const auto release = [](void* data, std::size_t length, void* /*hint*/) {
    pool().give_back(data, round_up(length, size_step));
  };
  const auto destroy = [](V8::Store* store) {
    v8.destroy_store(store);
    ::operator delete(store);
  };
  V8::Store* const store = v8.new_store(memory, bytes, release, nullptr).release();
  return {env, v8.new_buffer(v8.current_isolate(), {store, destroy})};
}

}  // namespace safe_sycl::binding
