// One call's worth of work. It holds plain C++ values only, and shares ownership of all the memory
// that it names, so it is safe on any thread whatever the caller does meanwhile.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "../backends/devices.hpp"
#include "../backends/region.hpp"
#include "../host/execution.hpp"
#include "../host/key_commands.hpp"
#include "../host/stage_timer.hpp"
#include "../host/text/task.hpp"

namespace safe_sycl {

// A scalar's bits; an array's index in Job::regions; a local array's length.
using Argument = std::array<std::uint64_t, 2>;

struct Launch {
  std::shared_ptr<const Kernel> kernel;
  std::vector<Argument> arguments;  // one for each of the kernel's parameters
  Dispatch dispatch;                // `words` and `local_bytes` are filled in when the job runs
  bool timed = false;
};

struct Prepare {
  std::shared_ptr<const Kernel> kernel;
};

// Copies one region to another of the same size.
struct Copy {
  std::size_t from;
  std::size_t to;
};

struct Fill {
  std::size_t region;
  std::uint8_t byte;
};

// Writes the device's SubGroups to a host region. With no region, it ends the job unless the device
// passes the probe, which a kernel that uses warp_shuffle needs.
struct Probe {
  std::shared_ptr<const Kernel> kernel;
  std::optional<std::size_t> region;
};

using Command =
    std::variant<Launch, Copy, Fill, Probe, Execution, Sort, Index, Prepare, host::TaskCommand>;

struct Job {
  std::shared_ptr<const OpenDevice> device;  // null for the host
  std::vector<Region> regions;
  std::vector<Command> commands;
  std::shared_ptr<const OpenDevice> host{};  // its queue's, for launches when there is no `device`
};

// How a job ended. A failed check ends it at that `command`, though what its kernels wrote is still
// copied back to the host.
struct Ending {
  std::size_t command = 0;
  Outcome outcome;                    // of the latest program or index
  std::optional<device_error> error;  // of a user's kernel
  std::optional<Fault> fault;
  std::optional<double> kernel_ms;  // of a timed launch
  // What the tasks have made, by command. It ends with the last task that made anything.
  std::vector<std::vector<host::Pages>> made;
  StageTimer timer;  // started only by a timed program, sort or index
};

// Whether the job's device runs this program, rather than the host.
bool runs_on_device(const Job& job, const Execution& execution);

// Whether the host would be done in about the time that it takes to wake another thread.
bool is_small(const Job& job);

// Returns once the device has finished with the job's memory. After `cancelled` is set, it may
// leave work undone, and its ending means nothing.
Ending run_job(Job& job, const std::atomic<bool>& cancelled) noexcept;

}  // namespace safe_sycl
