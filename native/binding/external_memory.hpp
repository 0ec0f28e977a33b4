// Tells V8 how much device memory its small objects keep alive, so that it collects them in time.
//
// Reporting a large array makes V8 collect at once, which takes longer than a GPU takes to fill it.
// So a call's arrays are reported only when a later call allocates more. By then they have often
// been disposed of, and there is nothing to report. One much smaller array may wait too, since a
// filtered result is copied to such an array just before its own is disposed of.
#pragma once

#include <napi.h>

#include <cstdint>
#include <utility>

namespace safe_sycl::binding {

class ExternalMemory {
 public:
  void change(Napi::Env env, std::int64_t bytes) {
    if (bytes > 0 && std::exchange(call_has_ended_, false)) {
      const bool is_excused = 2 * bytes < unreported_ && !std::exchange(was_excused_, true);
      if (!is_excused) report(env);
    }
    unreported_ += bytes;
    if (unreported_ < 0) report(env);
  }

  void end_call() { call_has_ended_ = true; }

 private:
  void report(Napi::Env env) {
    was_excused_ = false;
    Napi::MemoryManagement::AdjustExternalMemory(env, std::exchange(unreported_, 0));
  }

  std::int64_t unreported_ = 0;
  bool call_has_ended_ = false;
  bool was_excused_ = false;
};

}  // namespace safe_sycl::binding
