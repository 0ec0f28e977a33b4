// One call's worth of device work. It holds plain C++ values only, and shares ownership of all the
// memory that it names, so it is safe on any thread whatever the caller does meanwhile.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "backend.hpp"
#include "memory.hpp"

namespace safe_sycl {

// Device memory if `block` is set, host memory if `host` is, and otherwise the job's own scratch.
struct Region {
  std::shared_ptr<const Block> block;
  std::shared_ptr<char> host;
  std::size_t bytes = 0;
  bool read = false;     // kernels need the host's contents
  bool written = false;  // the host needs what kernels leave there
  bool fresh = false;    // newly allocated and not touched yet
};

// A scalar's bits; an array's place in Job::regions; a local array's length.
using Argument = std::array<std::uint64_t, 2>;

struct Launch {
  std::shared_ptr<const Kernel> kernel;
  std::vector<Argument> arguments;  // one for each of the kernel's parameters
  Dispatch dispatch;                // `words` and `local_bytes` are filled in when the job runs
  bool judged = true;               // false for a kernel that is known to record nothing
};

// Between a host region and a device region of one size, in either direction.
struct Copy {
  std::size_t from;
  std::size_t to;
};

struct Fill {
  std::size_t region;
  std::uint8_t byte;
};

// Writes the device's SubGroups to a host region. With no region, it ends the job unless the device
// has earned warp_shuffle.
struct Probe {
  std::shared_ptr<const Kernel> kernel;
  std::optional<std::size_t> region;
};

using Step = std::variant<Launch, Copy, Fill, Probe>;

struct Job {
  std::vector<Region> regions;
  std::vector<Step> steps;
};

// A failed check ends the job at that step. What kernels wrote still reaches the host.
struct Verdict {
  std::optional<device_error> error;
  std::size_t step = 0;
  std::optional<Fault> fault;
};

// Returns once the device has finished with the job's memory.
Verdict run_job(Job& job, const DeviceInfo& device, Stream& stream, Memory& memory) noexcept;

}  // namespace safe_sycl
