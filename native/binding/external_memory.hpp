// Lets the collector weigh a small object by the device memory behind it.
//
// Hearing of a large array makes V8 collect, which takes longer than a GPU does to fill it. So it
// hears of a call's arrays only when a later call takes more, by when they may have been disposed
// of.
#pragma once

#include <napi.h>

#include <cstdint>
#include <utility>

namespace safe_sycl::binding {

class ExternalMemory {
 public:
  void change(Napi::Env env, std::int64_t bytes) {
    if (bytes > 0 && std::exchange(call_has_ended_, false)) report(env);
    unreported_ += bytes;
    if (unreported_ < 0) report(env);
  }

  void end_call() { call_has_ended_ = true; }

 private:
  void report(Napi::Env env) {
    Napi::MemoryManagement::AdjustExternalMemory(env, std::exchange(unreported_, 0));
  }

  std::int64_t unreported_ = 0;
  bool call_has_ended_ = false;
};

}  // namespace safe_sycl::binding
