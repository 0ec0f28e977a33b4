#include "job.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <new>
#include <string>

#include "../backends/launch_words.hpp"
#include "../device/execute.hpp"
#include "../device/keys/key_commands.hpp"
#include "../host/device.hpp"
#include "../host/execute.hpp"
#include "../host/index/index.hpp"
#include "../host/schedule.hpp"
#include "../host/sort/sort.hpp"
#include "../platform/huge_pages.hpp"
#include "probe.hpp"
#include "staging.hpp"

namespace safe_sycl {
namespace {

class Runner {
 public:
  Runner(Job& job, const std::atomic<bool>& cancelled, Ending& ending)
      : job_(job), cancelled_(cancelled), ending_(ending) {}

  void run() {
    for (const Region& region : job_.regions) {
      if (region.fresh && region.host) prefer_huge_pages(region.host.get(), region.bytes);
      if (region.block) make_ready(*region.block);
    }
    for (std::size_t i = 0; i < job_.commands.size() && !cancelled_; ++i) {
      ending_.command = i;
      std::visit([this](auto& command) { take(command); }, job_.commands[i]);
      if (ending_.error || !ending_.outcome.failures.empty()) break;
    }
    if (staging_) staging_->write_back();
    if (job_.device) stream().take_error();
  }

 private:
  [[nodiscard]] const OpenDevice& device() const {
    if (!job_.device && !job_.host) throw Fault(Fault::Code::argument, "that needs a queue");
    return job_.device ? *job_.device : *job_.host;
  }

  [[nodiscard]] Stream& stream() const { return *device().stream; }

  void make_ready(const Block& block) const {
    if (block.address == nullptr) device().memory->provide(block);
    if (const auto& cause = (block.is_view ? *block.whole : block).spoiled) {
      throw Fault(cause->code, std::string("an array's alloc had failed: ") + cause->what());
    }
  }

  void take(const Copy& copy) const {
    const Region& from = job_.regions.at(copy.from);
    const Region& to = job_.regions.at(copy.to);
    if (from.bytes != to.bytes || (from.block && overlap(from, to))) {
      throw Fault(Fault::Code::argument, "a copy needs two separate arrays of one size");
    }
    if (from.bytes == 0) return;
    if (to.block && from.block) {
      stream().copy(to.address(), from.address(), from.bytes);
    } else if (to.block) {
      stream().upload(to.address(), from.address(), from.bytes);
    } else if (from.block) {
      stream().download(to.address(), from.address(), from.bytes);
    } else {
      std::memmove(to.address(), from.address(), from.bytes);
    }
  }

  void take(const Fill& fill) const {
    const Region& region = job_.regions.at(fill.region);
    if (region.block) stream().fill(region.address(), fill.byte, region.bytes);
    if (region.host) std::memset(region.address(), fill.byte, region.bytes);
  }

  void take(const Probe& probe) const {
    if (!probe.region) return require_warp_shuffle(device().info, probe.kernel);
    const SubGroups measured = probe_sub_groups(device().info, probe.kernel);
    const Region& answer = job_.regions.at(*probe.region);
    if (answer.host)
      std::memcpy(answer.address(), &measured, std::min(sizeof measured, answer.bytes));
  }

  void take(const host::TaskCommand& command) {
    std::vector<host::Pages> made = host::Task(command, job_.regions, cancelled_).run();
    if (made.empty()) return;
    ending_.made.resize(ending_.command);
    ending_.made.push_back(std::move(made));
  }

  // An input that a task has provided is a table of u32, whose length is only now known.
  void take_in_provided(Execution& execution) const {
    if (std::ranges::none_of(job_.regions, &Region::provided)) return;
    for (engine::InputRecord& input : execution.inputs) {
      if (input.region == engine::none) continue;
      const Region& region = job_.regions.at(static_cast<std::size_t>(input.region));
      if (region.provided) input.length = static_cast<std::int64_t>(region.bytes / 4);
    }
    execution.check(job_.regions);
  }

  void take(Execution& execution) {
    take_in_provided(execution);
    StageTimer& timer = ending_.timer;
    if (execution.record.timed != 0) timer.start();
    if (runs_on_device(job_, execution)) {
      ending_.outcome = device::execute(execution, job_.regions, device(), cancelled_, timer);
    } else {
      ending_.outcome = host::execute(execution, job_.regions, cancelled_);
      // The host also ends a device's programs that have no rows, which is no work to report.
      if (!job_.device || execution.rows != 0)
        timer.lap({Stage::Kind::program, host::device_id, false});
    }
  }

  void take(const Sort& sort) {
    sort.check(job_.regions);
    if (sort.record.timed != 0) ending_.timer.start();
    if (job_.device) {
      device::sort(sort, job_.regions, device(), cancelled_);
    } else {
      host::sort(sort, job_.regions, cancelled_);
    }
    lap(Stage::Kind::sort);
  }

  void take(const Index& index) {
    index.check(job_.regions);
    if (index.record.timed != 0) ending_.timer.start();
    ending_.outcome = {};
    ending_.outcome.rows = job_.device ? device::index(index, job_.regions, device(), cancelled_)
                                       : host::index(index, job_.regions, cancelled_);
    lap(Stage::Kind::index);
  }

  void lap(Stage::Kind kind) {
    const bool on_device = job_.device != nullptr;
    ending_.timer.lap({kind, on_device ? device().info.id : host::device_id, on_device});
  }

  // lib/ makes this check too, but cannot for a launch that is made while the device's driver is
  // still starting.
  void require_group_fits(const Launch& launch) const {
    if (launch.kernel->form != Kernel::Form::nd_range) return;
    const auto [x, y, z] = launch.dispatch.group;
    const std::uint64_t limit = device().info.max_group_size;
    if (x * y * z <= limit) return;
    throw Fault(Fault::Code::limit, "a work-group of " + std::to_string(x * y * z) +
                                        " exceeds the device's limit of " + std::to_string(limit));
  }

  void take(Launch& launch) {
    require_group_fits(launch);
    if (!staging_) staging_.emplace(job_, device()).bring_in();
    // Array lengths come from the regions themselves, so a kernel's index checks can be trusted.
    LaunchWords words(launch.dispatch);
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
      const Parameter& parameter = launch.kernel->parameters[i];
      const auto [first, second] = launch.arguments[i];
      if (parameter.kind == Parameter::Kind::array) {
        words.add_array(parameter, staging_->address(first), job_.regions[first].bytes);
      } else if (parameter.kind == Parameter::Kind::local) {
        words.add_local(parameter, first, device().info);
      } else {
        words.add_scalar(parameter, first, second);
      }
    }
    words.spare_local_memory(device().info);
    if (launch.timed) ending_.kernel_ms = 0;
    if (std::ranges::count(launch.dispatch.range, 0) != 0) return;
    if (launch.timed) {
      ending_.kernel_ms = milliseconds_of(launch);
    } else {
      stream().launch(*launch.kernel, launch.dispatch);
    }
    ending_.error = stream().take_error();
  }

  void take(const Prepare& prepare) const { stream().prepare(*prepare.kernel); }

  // Compiles the kernel and waits for earlier copies first, so that only the kernel is timed.
  [[nodiscard]] double milliseconds_of(const Launch& launch) const {
    stream().prepare(*launch.kernel);
    stream().wait();
    const auto start = std::chrono::steady_clock::now();
    stream().launch(*launch.kernel, launch.dispatch);
    stream().wait();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
  }

  Job& job_;
  const std::atomic<bool>& cancelled_;
  Ending& ending_;
  std::optional<Staging> staging_;
};

template <class Call>
std::optional<Fault> fault_of(Call call) {
  try {
    call();
    return std::nullopt;
  } catch (...) {
    return current_fault();
  }
}

// No caller awaits the job that zeroes a new array for `alloc`. So its fault is stored in the
// array, and is reported by the next job that uses it.
void spoil_unfilled(const Job& job, const Fault& fault) {
  for (const Command& command : job.commands) {
    const auto* const fill = std::get_if<Fill>(&command);
    if (fill != nullptr && job.regions[fill->region].block) {
      job.regions[fill->region].block->spoiled = fault;
    }
  }
}

}  // namespace

bool runs_on_device(const Job& job, const Execution& execution) {
  // A stream's last batch may be empty, and still has the device's groups to finish.
  const bool has_groups = execution.carry && execution.program.has_totals();
  if (!job.device || (execution.rows == 0 && !has_groups)) return false;
  const auto is_on_device = [&](const auto& column) {
    return column.region != engine::none &&
           job.regions[static_cast<std::size_t>(column.region)].block;
  };
  const auto is_not_task = [](const Command& command) {
    return !std::holds_alternative<host::TaskCommand>(command);
  };
  const auto has_keys = [](const Command& command) {
    return std::holds_alternative<Sort>(command) || std::holds_alternative<Index>(command);
  };
  // A program beside a launch checks the bounds of its arguments. Those that are on the host are
  // checked there, before they are uploaded.
  return std::ranges::count_if(job.commands, is_not_task) == 1 ||
         std::ranges::any_of(job.commands, has_keys) ||
         std::ranges::any_of(execution.inputs, is_on_device) ||
         std::ranges::any_of(execution.outputs, is_on_device);
}

bool is_small(const Job& job) {
  constexpr std::size_t most_bytes = std::size_t{256} << 10;
  constexpr std::size_t most_text_bytes = std::size_t{64} << 10;
  constexpr std::size_t most_keys = 2048;
  const auto has_few_keys = [](const auto& command) {
    return command.rows() * command.keys.size() <= most_keys;
  };
  std::size_t text_bytes = 0;
  return !job.device && std::ranges::all_of(job.commands, [&](const Command& command) {
    if (std::holds_alternative<Launch>(command) || std::holds_alternative<Prepare>(command)) {
      return false;
    }
    if (const auto* task = std::get_if<host::TaskCommand>(&command)) {
      text_bytes += host::weight_of(*task, job.regions);
      return text_bytes <= most_text_bytes;
    }
    if (const auto* execution = std::get_if<Execution>(&command)) return host::is_small(*execution);
    if (const auto* sort = std::get_if<Sort>(&command)) return has_few_keys(*sort);
    // Even one row may make a stream's index move all the keys that it remembers.
    if (const auto* index = std::get_if<Index>(&command)) {
      if (index->carry || !has_few_keys(*index)) return false;
    }
    return std::ranges::all_of(job.regions, [](const Region& r) { return r.bytes <= most_bytes; });
  });
}

Ending run_job(Job& job, const std::atomic<bool>& cancelled) noexcept {
  Ending ending;
  Runner runner(job, cancelled, ending);
  ending.fault = fault_of([&] { runner.run(); });
  if (ending.fault && job.device) {
    // Earlier commands may still be using the job's memory, and may leave an error for the next
    // job. A fault in these two calls is ignored, since the first one will have caused it.
    fault_of([&] { job.device->stream->wait(); });
    fault_of([&] { job.device->stream->take_error(); });
    if (ending.fault->code == Fault::Code::backend) job.device->stream->note_fault();
    spoil_unfilled(job, *ending.fault);
  }
  return ending;
}

}  // namespace safe_sycl
