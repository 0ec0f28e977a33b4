#include "v8_buffers.hpp"

#include "../platform/system.hpp"

namespace safe_sycl::binding {
namespace {

template <class Function>
bool find(Function*& function, const char* symbol) {
  function = reinterpret_cast<Function*>(platform::find_in_runtime(symbol));
  return function != nullptr;
}

}  // namespace

const V8Buffers* v8_buffers() {
  static V8Buffers v8{};
  // The last name spells out libstdc++'s shared_ptr, so an engine with another is not found.
  static const bool complete =
      find(v8.store_of, "_ZN2v811ArrayBuffer15GetBackingStoreEv") &&
      find(v8.current_isolate, "_ZN2v87Isolate10GetCurrentEv") &&
      find(v8.destroy_store, "_ZN2v812BackingStoreD1Ev") &&
      find(v8.new_store, "_ZN2v811ArrayBuffer15NewBackingStoreEPvmPFvS1_mS1_ES1_") &&
      find(v8.new_buffer,
           "_ZN2v811ArrayBuffer3NewEPNS_7IsolateESt10shared_ptrINS_12BackingStoreEE");
  return complete ? &v8 : nullptr;
}

Napi::Value V8Buffers::adopt(Napi::Env env, void* data, std::size_t bytes, Release* release) const {
  const auto destroy = [this](Store* store) {
    destroy_store(store);
    ::operator delete(store);
  };
  Store* const store = new_store(data, bytes, release, nullptr).release();
  return {env, new_buffer(current_isolate(),
                          platform::GnuSharedPtr(std::shared_ptr<void>(store, destroy)))};
}

}  // namespace safe_sycl::binding
