// The SYCL back end: CPUs through OpenCL, and Intel GPUs. It is a library of its own, opened when
// a device is wanted, so that the addon loads on a machine with no SYCL runtime.
#include "../backend.hpp"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <map>
#include <sycl/sycl.hpp>

#include "stream.hpp"

namespace safe_sycl {
namespace {

namespace info = sycl::info::device;

bool is_level_zero(const sycl::device& device) {
  return device.get_backend() == sycl::backend::ext_oneapi_level_zero;
}

// The error record needs 64-bit atomics, and kernels take plain pointers.
bool is_usable(const sycl::device& device) {
  return (device.is_cpu() || device.is_gpu()) &&
         (is_level_zero(device) || device.get_backend() == sycl::backend::opencl) &&
         device.has(sycl::aspect::atomic64) && device.has(sycl::aspect::usm_device_allocations);
}

DeviceInfo describe(const sycl::device& device, std::uint64_t cpu_memory_bytes) {
  const auto extents = device.get_info<info::max_work_item_sizes<3>>();
  const std::uint64_t groups = device.is_gpu() ? 0xffffffff : std::uint64_t{1} << 48;
  // A CPU device claims all of the machine's memory, whatever its container allows.
  const std::uint64_t memory = device.get_info<info::global_mem_size>();
  const bool shares_host_memory = device.is_cpu() &&
                                  device.has(sycl::aspect::usm_system_allocations) &&
                                  std::getenv("SAFE_SYCL_COPY_HOST_ARRAYS") == nullptr;
  return {
      .id = {},
      .name = device.get_info<info::name>(),
      .backend = is_level_zero(device) ? "level_zero" : "opencl",
      .is_gpu = device.is_gpu(),
      .has_f64 = device.has(sycl::aspect::fp64),
      .shares_host_memory = shares_host_memory,
      .compute_units = device.get_info<info::max_compute_units>(),
      .memory_bytes = device.is_cpu() ? std::min(memory, cpu_memory_bytes) : memory,
      .local_memory_bytes = device.get_info<info::local_mem_size>(),
      .max_group_size = device.get_info<info::max_work_group_size>(),
      .max_group_extents = {extents[0], extents[1], extents[2]},
      .max_group_counts = {groups, groups, groups},
      .max_allocation_bytes =
          shares_host_memory ? UINT64_MAX : device.get_info<info::max_mem_alloc_size>(),
  };
}

class SyclBackend final : public Backend {
 public:
  explicit SyclBackend(std::uint64_t cpu_memory_bytes) {
    std::ranges::copy_if(sycl::device::get_devices(), std::back_inserter(devices_), is_usable);
    // A GPU appears under both drivers, and device_global is unreliable under OpenCL's.
    if (std::ranges::any_of(devices_, is_level_zero)) {
      std::erase_if(devices_, [](const auto& d) { return d.is_gpu() && !is_level_zero(d); });
    }
    std::map<std::string, int> counts;
    for (const sycl::device& device : devices_) {
      DeviceInfo& described = described_.emplace_back(describe(device, cpu_memory_bytes));
      described.id = described.backend + ':' + std::to_string(counts[described.backend]++);
      pools_.emplace_back(device, described.compute_units);
    }
  }

  std::vector<DeviceInfo> devices() override { return described_; }

  std::unique_ptr<Stream> open(std::size_t index, bool isolated) override {
    const DeviceInfo& info = described_.at(index);
    const bool shares_thread_pool = info.shares_host_memory && !isolated;
    return open_sycl_stream(devices_.at(index), info,
                            shares_thread_pool ? &pools_.at(index) : nullptr);
  }

 private:
  std::vector<sycl::device> devices_;
  std::vector<DeviceInfo> described_;
  std::deque<ContextPool> pools_;
};

}  // namespace
}  // namespace safe_sycl

extern "C" [[gnu::visibility("default")]] safe_sycl::Backend* safe_sycl_backend(
    std::uint64_t cpu_memory_bytes) {
  return new safe_sycl::SyclBackend(cpu_memory_bytes);
}
