#include "key_commands.hpp"

namespace safe_sycl::device {

std::vector<std::string> kernels_for(const Sort& /*command*/, const DeviceInfo& /*device*/) {
  return {};
}

std::vector<std::string> kernels_for(const Index& /*command*/, const DeviceInfo& /*device*/) {
  return {};
}

void sort(const Sort& /*command*/, std::span<const Region> /*regions*/,
          const OpenDevice& /*device*/, const std::atomic<bool>& /*cancelled*/) {
  throw Fault(Fault::Code::feature, "only the host can sort rows");
}

std::uint64_t index(const Index& /*command*/, std::span<const Region> /*regions*/,
                    const OpenDevice& /*device*/, const std::atomic<bool>& /*cancelled*/) {
  throw Fault(Fault::Code::feature, "only the host can index keys");
}

}  // namespace safe_sycl::device
