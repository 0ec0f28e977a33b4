#include "backend.hpp"

#include <array>
#include <string>

#include "driver.hpp"
#include "stream.hpp"

namespace safe_sycl::cuda {
namespace {

// CUdevice_attribute
enum class Attribute : std::uint8_t {
  max_threads = 1,
  block_x = 2,
  block_y = 3,
  block_z = 4,
  grid_x = 5,
  grid_y = 6,
  grid_z = 7,
  multiprocessors = 16,
  capability_major = 75,
  capability_minor = 76,
  shared_memory_opt_in = 97,
};

// Packs hold PTX for compute capability 7.5, which later cards also run.
constexpr std::uint64_t oldest_capability = 75;

std::uint64_t attribute(int device, Attribute which) {
  int value = 0;
  require(driver().cuDeviceGetAttribute(&value, static_cast<int>(which), device),
          "describing a device");
  return static_cast<std::uint64_t>(value);
}

DeviceInfo describe(int device, int ordinal) {
  std::array<char, 256> name{};
  std::size_t memory = 0;
  require(driver().cuDeviceGetName(name.data(), name.size() - 1, device), "describing a device");
  require(driver().cuDeviceTotalMem(&memory, device), "describing a device");
  const auto get = [&](Attribute which) { return attribute(device, which); };
  using enum Attribute;
  return {
      .id = "cuda:" + std::to_string(ordinal),
      .name = name.data(),
      .backend = "cuda",
      .is_gpu = true,
      .has_f64 = true,
      .shares_host_memory = false,
      .compute_units = get(multiprocessors),
      .memory_bytes = memory,
      .local_memory_bytes = get(shared_memory_opt_in),
      .max_group_size = get(max_threads),
      .max_group_extents = {get(block_z), get(block_y), get(block_x)},
      .max_group_counts = {get(grid_z), get(grid_y), get(grid_x)},
  };
}

class CudaBackend final : public Backend {
 public:
  CudaBackend() {
    int count = 0;
    require(driver().cuInit(0), "starting the driver");
    require(driver().cuDeviceGetCount(&count), "counting devices");
    for (int ordinal = 0; ordinal < count; ++ordinal) {
      int device = 0;
      require(driver().cuDeviceGet(&device, ordinal), "finding a device");
      const std::uint64_t capability = 10 * attribute(device, Attribute::capability_major) +
                                       attribute(device, Attribute::capability_minor);
      if (capability < oldest_capability) continue;
      handles_.push_back(device);
      described_.push_back(describe(device, ordinal));
    }
    if (handles_.empty()) {
      throw Fault(Fault::Code::backend,
                  "the driver has no card of compute capability 7.5 or later");
    }
  }

  std::vector<DeviceInfo> devices() override { return described_; }

  std::unique_ptr<Stream> open(std::size_t index, bool isolated) override {
    Handle context = nullptr;
    // A card in exclusive mode refuses a second context, and then a stream apart has to do.
    if (isolated && driver().cuCtxCreate(&context, 0, handles_.at(index)) == success) {
      driver().cuCtxPopCurrent(&context);
      return open_stream(described_.at(index), {context, driver().cuCtxDestroy});
    }
    // Shared with other CUDA users in the process, and kept: it is slow to make again.
    require(driver().cuDevicePrimaryCtxRetain(&context, handles_.at(index)), "opening a device");
    return open_stream(described_.at(index), {context, [](Handle /*kept*/) {}});
  }

 private:
  std::vector<int> handles_;
  std::vector<DeviceInfo> described_;
};

}  // namespace

Backend* start_backend() { return new CudaBackend; }

}  // namespace safe_sycl::cuda
