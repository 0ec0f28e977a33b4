// What Node-API cannot do with an ArrayBuffer. Its reference keeps the object alive, but a transfer
// moves the memory to a new owner who may free it; and its external buffers cannot be transferred,
// and are freed under a running job when their worker ends.
//
// V8's own functions are looked up by name, so the addon stays independent of V8's headers and of
// Node's version. A napi_value is the handle that V8 expects.
#pragma once

#include <napi.h>

#include <cstddef>
#include <memory>

#include "../platform/gnu_shared_ptr.hpp"

namespace safe_sycl::binding {

struct V8Buffers {
  struct Store {};
  using Release = void(void* data, std::size_t bytes, void* hint);

  platform::GnuSharedPtr (*store_of)(napi_value buffer);
  void* (*current_isolate)();
  void (*destroy_store)(Store*);
  std::unique_ptr<Store> (*new_store)(void*, std::size_t, Release*, void*);
  napi_value (*new_buffer)(void*, platform::GnuSharedPtr);

  // Holds the buffer's memory itself.
  [[nodiscard]] std::shared_ptr<void> share(napi_value buffer) const {
    return platform::from_gnu(store_of(buffer));
  }

  // An ordinary, transferable ArrayBuffer over our memory. Any thread may call `release`.
  [[nodiscard]] Napi::Value adopt(Napi::Env env, void* data, std::size_t bytes,
                                  Release* release) const;
};

// Null unless the engine has them all, built with libstdc++, as Node is on Linux. Bun has some of
// the names, but with other types, so lib/ also says when they must not be used.
const V8Buffers* v8_buffers();

}  // namespace safe_sycl::binding
