// When a worker ends, Node frees the external ArrayBuffers of every addon, whoever still holds
// their memory, and it does so before it runs any clean-up hook. It takes the newest buffer first.
// So we keep a buffer that is newer than any a job uses, and its finalizer stops the jobs in time.
#pragma once

#include <napi.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>

#include "../platform/system.hpp"

namespace safe_sycl::binding {

// It must live as long as the environment, as an addon's instance does.
class TeardownWatch {
 public:
  explicit TeardownWatch(std::function<void()> act) : act_(std::move(act)) {}

  // After this, `act` will run before a teardown frees any external buffer that exists now.
  void renew(Napi::Env env) {
    if (on_main_thread_) return;
    auto byte = std::make_unique<std::byte>();
    const auto buffer = Napi::ArrayBuffer::New(env, byte.get(), 1, finalize, this);
    newest_ = byte.release();
    buffer_ = Napi::Persistent(buffer);
  }

 private:
  // Only a teardown frees the newest. The collector frees the others.
  static void finalize(Napi::Env /*env*/, void* data, TeardownWatch* self) {
    const std::unique_ptr<std::byte> byte(static_cast<std::byte*>(data));
    if (data == self->newest_) self->act_();
  }

  // The main thread needs no watch, because the `exit` event stops its jobs. That saves it some
  // microseconds for each job.
  bool on_main_thread_ = platform::is_main_thread();
  std::function<void()> act_;
  void* newest_ = nullptr;
  Napi::Reference<Napi::ArrayBuffer> buffer_;
};

}  // namespace safe_sycl::binding
