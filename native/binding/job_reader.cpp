#include "job_reader.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>

#include "values.hpp"

namespace safe_sycl::binding {
namespace {

using namespace engine;

// Reads the records of engine/format.hpp. No JavaScript may run while one of these is in use.
class Records {
 public:
  Records(Napi::Value numbers, std::size_t start) {
    napi_typedarray_type type{};
    std::size_t length = 0;
    void* data = nullptr;
    const napi_status status =
        napi_get_typedarray_info(numbers.Env(), numbers, &type, &length, &data, nullptr, nullptr);
    if (status != napi_ok || type != napi_float64_array || start > length) {
      refuse("expected a job's numbers");
    }
    rest_ = std::span(static_cast<const double*>(data), length).subspan(start);
  }

  template <class Record>
  Record next() {
    std::array<std::int64_t, sizeof(Record) / sizeof(std::int64_t)> fields{};
    require_left(1, fields.size());
    bool whole = true;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const double number = rest_[i];
      fields[i] = std::fabs(number) <= 0x1p53 ? static_cast<std::int64_t>(number) : 0;
      whole &= static_cast<double>(fields[i]) == number;
    }
    if (!whole) refuse("a record must hold whole numbers");
    rest_ = rest_.subspan(fields.size());
    return std::bit_cast<Record>(fields);
  }

  template <class Record>
  void append(std::vector<Record>& list, std::int64_t count) {
    require_left(count, sizeof(Record) / sizeof(std::int64_t));
    if (list.empty()) list.reserve(static_cast<std::size_t>(count));
    for (std::int64_t i = 0; i < count; ++i) list.push_back(next<Record>());
  }

  // Numbers that need not be whole.
  std::vector<double> any_numbers(std::int64_t count) {
    require_left(count, 1);
    const std::span<const double> taken = rest_.first(static_cast<std::size_t>(count));
    rest_ = rest_.subspan(taken.size());
    return {taken.begin(), taken.end()};
  }

  // Call this before making a list of `count` records, so that a false count cannot take huge
  // memory.
  void require_left(std::int64_t count, std::size_t numbers_each) const {
    if (count < 0 || static_cast<std::size_t>(count) * numbers_each > rest_.size()) {
      refuse("a job's numbers end too soon");
    }
  }

 private:
  std::span<const double> rest_;
};

Execution to_execution(Records records, const Known& known, const Job& job) {
  const auto record = records.next<ExecutionRecord>();
  std::vector<Instruction> code;
  std::vector<OutputRecord> outputs;
  records.append(code, record.instructions);
  records.append(outputs, record.outputs);
  records.require_left(record.inputs, 1);
  Program program(std::move(code), static_cast<std::size_t>(record.inputs), outputs.size());
  Execution execution{std::move(program), record, std::move(outputs)};
  if (job.device && execution.makes_outputs()) refuse("only the host makes its own outputs");
  for (std::int64_t i = 0; i < record.segments; ++i) {
    records.append(execution.segments, 1);
    records.append(execution.inputs, record.inputs);
  }
  if (record.carry != none) {
    execution.carry =
        find(known.carries, static_cast<std::uint64_t>(record.carry), "carry")->second;
  }
  execution.check(job.regions);
  return execution;
}

// The rest of a sort or an index is checked when it runs, since only then are its addresses known.
template <class Keyed>
Keyed to_keyed(Records records) {
  Keyed command{{records.next<decltype(Keyed::record)>()}};
  records.append(command.keys, command.record.keys);
  check_keys(command.record.rows, command.keys);
  return command;
}

Index to_index(Records records, const Known& known) {
  auto index = to_keyed<Index>(records);
  if (index.record.carry != none) {
    index.carry =
        find(known.carries, static_cast<std::uint64_t>(index.record.carry), "carry")->second;
  }
  return index;
}

// As lib/runtime/message.ts writes it. After it come the region of each array, and the numbers.
struct TaskRecord {
  std::int64_t state;
  std::int64_t arrays;
  std::int64_t numbers;
};

host::TaskCommand to_task(const std::string& name, Records records, const Known& known,
                          const Job& job) {
  const auto record = records.next<TaskRecord>();
  host::TaskCommand task{host::task_named(name), {}, {}, {}};
  records.append(task.arrays, record.arrays);
  for (const std::size_t region : task.arrays) {
    if (region >= job.regions.size() || job.regions[region].block) refuse("no such host region");
  }
  task.numbers = records.any_numbers(record.numbers);
  if (record.state != none) {
    task.holder = find(known.states, static_cast<std::uint64_t>(record.state), "state")->second;
  }
  return task;
}

Region to_region(RegionRecord record) {
  if (record.bytes < 0) refuse("a region cannot have a negative size");
  const auto has = [&](Access bit) {
    return (record.access & static_cast<std::int64_t>(bit)) != 0;
  };
  return {{},
          {},
          static_cast<std::size_t>(record.bytes),
          has(Access::read),
          has(Access::written),
          has(Access::fresh)};
}

void place_in_block(Region& region, const std::shared_ptr<const Block>& block, const Job& job) {
  if (region.bytes > block->capacity) refuse("a region exceeds its device array");
  region.fresh = false;
  if (block->on_host) {
    region.host = {block, static_cast<std::byte*>(block->address)};
  } else {
    if (!job.device) refuse("the host cannot reach that device array");
    region.block = block;
  }
}

std::size_t to_region_index(Napi::Value value, const Job& job) {
  const std::size_t index = to_count(value);
  if (index >= job.regions.size()) refuse("no such region");
  return index;
}

Argument to_argument(Napi::Value value, const Parameter& parameter, const Job& job) {
  if (parameter.kind == Parameter::Kind::array) {
    const std::size_t index = to_region_index(value, job);
    const Region& region = job.regions[index];
    if (!region.block && !region.read && !region.written)
      refuse("the device cannot see that region");
    return {index, 0};
  }
  if (parameter.kind == Parameter::Kind::local) return {to_count(value, std::uint64_t{1} << 40), 0};
  Argument bits{};
  int sign = 0;
  std::size_t count = bits.size();
  value.As<Napi::BigInt>().ToWords(&sign, &count, bits.data());
  return bits;
}

Extents to_extents(Napi::Value value, std::size_t dimensions) {
  const auto list = to_list(value, [](Napi::Value extent) { return to_count(extent); });
  if (list.size() != dimensions) refuse("a range has the wrong number of dimensions");
  Extents extents{1, 1, 1};
  std::ranges::copy(list, extents.begin());
  return extents;
}

Launch to_launch(Napi::Object object, Napi::Value kernel_id, const Known& known, const Job& job) {
  Launch launch;
  launch.kernel = find(known.kernels, to_count(kernel_id), "kernel")->second;
  const Kernel& kernel = *launch.kernel;
  const auto values = object.Get("args").As<Napi::Array>();
  if (values.Length() != kernel.parameters.size()) refuse("wrong number of kernel arguments");
  for (std::uint32_t i = 0; i < kernel.parameters.size(); ++i) {
    launch.arguments.push_back(to_argument(values.Get(i), kernel.parameters[i], job));
  }
  Dispatch& dispatch = launch.dispatch;
  dispatch.range = to_extents(object.Get("range"), kernel.dimensions);
  const Napi::Value group = object.Get("group");
  if (kernel.form == Kernel::Form::nd_range || !group.IsUndefined()) {
    dispatch.group = to_extents(group, kernel.dimensions);
    if (std::ranges::count(dispatch.group, 0) != 0) refuse("a work-group cannot be empty");
  }
  dispatch.cache = to_enum(object.Get("cache"), cache_preference::none);
  dispatch.trap = to_flag(object.Get("trap"));
  launch.timed = object.Has("timed") && to_flag(object.Get("timed"));
  return launch;
}

Command to_command(Napi::Object object, const Known& known, const Job& job) {
  const Napi::Value kernel = object.Get("kernel");
  if (!kernel.IsUndefined()) return to_launch(object, kernel, known, job);
  if (object.Has("probe")) {
    Probe probe{find(known.kernels, to_count(object.Get("probe")), "kernel")->second, {}};
    if (object.Has("to")) probe.region = to_region_index(object.Get("to"), job);
    return probe;
  }
  if (object.Has("prepare")) {
    return Prepare{find(known.kernels, to_count(object.Get("prepare")), "kernel")->second};
  }
  if (object.Has("fill")) {
    return Fill{to_region_index(object.Get("fill"), job),
                static_cast<std::uint8_t>(to_count(object.Get("byte"), 255))};
  }
  return Copy{to_region_index(object.Get("from"), job), to_region_index(object.Get("to"), job)};
}

}  // namespace

std::vector<View> read_job(Job& job, const Known& known, Napi::Value memories, Napi::Value numbers,
                           Napi::Value commands) {
  const auto list = memories.As<Napi::Array>();
  const std::uint32_t count = list.Length();
  Records records(numbers, 0);
  records.require_left(count, 1);
  job.regions.reserve(count);
  while (job.regions.size() < count) job.regions.push_back(to_region(records.next<RegionRecord>()));

  std::vector<View> views;
  views.reserve(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const Napi::Value memory = list.Get(i);
    if (memory.IsNumber()) {
      place_in_block(job.regions[i], find(known.blocks, to_count(memory), "device array")->second,
                     job);
    } else {
      views.push_back({i, memory});
    }
  }
  job.commands = to_list(commands, [&](Napi::Value command) -> Command {
    if (command.IsNumber()) return to_execution({numbers, to_count(command)}, known, job);
    const auto object = command.As<Napi::Object>();
    const Napi::Value named = object.Get("name");
    if (named.IsUndefined()) return to_command(object, known, job);
    const std::string name = to_text(named);
    const std::size_t start = to_count(object.Get("at"));
    if (name == "sort") return to_keyed<Sort>({numbers, start});
    if (name == "index") return to_index({numbers, start}, known);
    return to_task(name, {numbers, start}, known, job);
  });
  return views;
}

}  // namespace safe_sycl::binding
