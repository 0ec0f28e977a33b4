// One kernel, compiled from its PTX at first use. The context must be current.
#pragma once

#include <cstdint>

#include "../backend.hpp"
#include "driver.hpp"

namespace safe_sycl::cuda {

class Function {
 public:
  Function(const Kernel& kernel, Handle context, std::uint64_t device_local_bytes,
           const Stream::Rewrite& rewrite = {});

  // Where the kernel looks for the address of its error record; null if it never does.
  [[nodiscard]] void* record_pointer() const;
  void launch(const Kernel& kernel, const Dispatch& dispatch, Handle stream,
              std::uint64_t multiprocessors);

 private:
  void configure(const Dispatch& dispatch);

  Owned module_;
  Handle function_ = nullptr;
  bool strides_ = false;  // a thread goes on to later work-items, if there are too few threads
  std::uint64_t max_threads_ = 0;
  std::uint64_t max_local_bytes_ = 0;
  std::uint64_t local_bytes_allowed_ = 0;
  cache_preference cache_ = cache_preference::none;
};

}  // namespace safe_sycl::cuda
