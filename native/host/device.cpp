#include "device.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "kernels.hpp"
#include "system/pages.hpp"
#include "system/threads.hpp"

namespace safe_sycl::host {
namespace {

std::atomic<const DeviceInfo*> started{nullptr};

DeviceInfo describe(const Setup& setup) {
  vectors_in_use = std::min(widest_vectors(), setup.widest);
  limit_threads(setup.threads);
  limit_memory(setup.memory_bytes);
  constexpr std::array names{"Host CPU (baseline)", "Host CPU (AVX2)", "Host CPU (AVX-512)"};
  // A kernel with work-groups runs on the SYCL CPU device. Its limits are stated here, because
  // asking for them would mean starting its driver.
  constexpr std::uint64_t group = 8192;
  constexpr std::uint64_t groups = std::uint64_t{1} << 48;
  return {
      .id = device_id,
      .name = names.at(static_cast<std::size_t>(vectors_in_use)),
      .backend = "host",
      .is_gpu = false,
      .has_f64 = true,
      .shares_host_memory = true,
      .compute_units = thread_limit(),
      .memory_bytes = setup.memory_bytes,
      .local_memory_bytes = std::uint64_t{256} << 10,
      .max_group_size = group,
      .max_group_extents = {group, group, group},
      .max_group_counts = {groups, groups, groups},
  };
}

}  // namespace

const DeviceInfo& start_device(const Setup& setup) {
  // Never destroyed, since a queue's thread may outlive the statics.
  static const auto* const info = new DeviceInfo(describe(setup));
  started = info;
  return *info;
}

OpenDevice open_device() {
  if (started == nullptr) throw Fault(Fault::Code::argument, "the host device is not started");
  const std::shared_ptr<Stream> stream = open_stream();
  return {*started, stream, std::make_shared<Memory>(stream, *started)};
}

}  // namespace safe_sycl::host
