// The interface that each back end implements. Nothing above it knows SYCL or CUDA.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <safe_numbers/detail/error_record.hpp>
#include <safe_numbers/kernel/abi.hpp>
#include <string>
#include <vector>

#include "fault.hpp"

namespace safe_sycl {

using Extents = std::array<std::uint64_t, 3>;  // dimension 0 first; unused dimensions are 1
using safe_numbers::abi::cache_preference;
using safe_numbers::detail::device_error;

struct DeviceInfo {
  std::string id;
  std::string name;
  std::string backend;
  bool is_gpu = false;
  bool has_f64 = false;
  bool shares_host_memory = false;  // kernels read and write ordinary memory where it lies
  std::uint64_t compute_units = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t local_memory_bytes = 0;
  std::uint64_t max_group_size = 0;
  Extents max_group_extents{};  // these two end with the fastest-varying dimension
  Extents max_group_counts{};
  std::uint64_t max_allocation_bytes = UINT64_MAX;  // Intel GPUs cap each one, often at 4 GB
};

struct Parameter {
  enum class Kind : std::uint8_t { scalar, array, local };
  std::string name;
  Kind kind;
  std::size_t element_bytes;
};

// One entry of a pack's manifest.
struct Kernel {
  enum class Form : std::uint8_t { single_task, range, nd_range };
  std::string name;
  std::string library;
  std::string ptx;
  std::string host;
  std::string symbol;
  Form form = Form::single_task;
  std::size_t dimensions = 0;
  std::vector<Parameter> parameters;
  std::shared_ptr<void> loaded{};  // what Stream::load gave, which is then launched instead
};

struct Dispatch {
  std::vector<std::uint64_t> words;
  Extents range{1, 1, 1};
  Extents group{1, 1, 1};  // for a plain range: the least that is worth a core of its own
  std::uint64_t local_bytes = 0;
  cache_preference cache = cache_preference::none;
  bool trap = false;
};

// Any thread may call it.
class Allocator {
 public:
  virtual ~Allocator() = default;

  // Aligned to 64 bytes or more. Null if the device has no room.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory, std::size_t bytes) noexcept = 0;
};

// An in-order sequence of device work with an error record of its own. One thread drives it. Work
// may still be running when a call returns, so memory that it names must stay valid until wait().
// Failures are thrown.
class Stream : public Allocator {
 public:
  virtual void upload(void* device, const void* host, std::size_t bytes) = 0;
  virtual void download(void* host, const void* device, std::size_t bytes) = 0;
  // Within the device. The two ranges must not overlap.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill(void* device, std::uint8_t byte, std::size_t bytes) = 0;
  virtual void launch(const Kernel& kernel, const Dispatch& dispatch) = 0;
  virtual void wait() = 0;

  // Waits, then takes the error that the latest launch recorded, leaving the record clear. Other
  // streams may be kept waiting from a launch until this.
  virtual std::optional<device_error> take_error() = 0;
  // Compiles the kernel, as its first launch otherwise would. Follow it with take_error().
  virtual void prepare(const Kernel& kernel) = 0;
  // Compiles the kernel's PTX as `rewrite` changes it. Any thread may call it, and any stream of
  // the device that is not isolated may launch the result.
  using Rewrite = std::function<std::string(const std::string&)>;
  virtual std::shared_ptr<void> load(const Kernel& /*kernel*/, const Rewrite& /*rewrite*/) {
    throw Fault(Fault::Code::feature, "this device takes no PTX");
  }
  // What a launch that is still running has recorded so far. One other thread may ask, and does not
  // wait for the launch. The answer may lag by a call, or be only partly written.
  virtual std::optional<device_error> peek_error() = 0;

  // Its queue may go on trying, but no other queue inherits it.
  void note_fault() { faulted_ = true; }
  [[nodiscard]] bool has_faulted() const { return faulted_; }

 private:
  bool faulted_ = false;
};

class Backend {
 public:
  virtual ~Backend() = default;
  virtual std::vector<DeviceInfo> devices() = 0;
  // `index` is into devices(). An isolated stream shares no device state with any other.
  virtual std::unique_ptr<Stream> open(std::size_t index, bool isolated) = 0;
};

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t unit) {
  return (value + unit - 1) / unit;
}

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t unit) {
  return divide_up(value, unit) * unit;
}

}  // namespace safe_sycl
