// The process's devices, over all back ends. Safe to call from any thread.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "memory.hpp"

namespace safe_sycl {

// How to bring the SYCL runtime into a process that has no library path set for it.
struct SyclSetup {
  std::vector<std::string> preload;
  std::map<std::string, std::string> environment;
  std::string backend_library;
  std::uint64_t cpu_memory_bytes;  // The most memory that a CPU device may use.
};

// sycl_devices does this too, but another thread must not while JavaScript may read the variables.
void set_environment(const SyclSetup& setup);

// Each starts its back end on first success, and throws a Fault that says why it could not.
std::vector<DeviceInfo> cuda_devices();
std::vector<DeviceInfo> sycl_devices(const SyclSetup& setup);

struct OpenDevice {
  DeviceInfo info;
  std::shared_ptr<Stream> stream;
  std::shared_ptr<Memory> memory;
};

// `id` must have come from one of the functions above.
OpenDevice open_device(const std::string& id, bool isolated);

}  // namespace safe_sycl
