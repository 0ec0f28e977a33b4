#include <algorithm>

#include "convert.hpp"
#include "host_memory.hpp"
#include "values.hpp"

namespace safe_sycl::binding {
namespace {

// The bits of `access` in lib/runtime/binding.ts.
constexpr std::uint64_t read_bit = 1;
constexpr std::uint64_t written_bit = 2;
constexpr std::uint64_t fresh_bit = 4;

Region to_region(Napi::Value value, const Blocks& blocks) {
  const auto object = value.As<Napi::Object>();
  const Napi::Value memory = object.Get("memory");
  Region region;
  region.bytes = to_count(object.Get("bytes"));
  if (memory.IsUndefined()) return region;
  const std::uint64_t access = to_count(object.Get("access"));
  region.read = (access & read_bit) != 0;
  region.written = (access & written_bit) != 0;
  if (memory.IsNumber()) {
    region.block = find(blocks, memory, "device array")->second;
    if (region.bytes > region.block->capacity) refuse("a region exceeds its device array");
  } else {
    region.host = share_host_memory(memory, region.bytes);
    region.fresh = region.host && (access & fresh_bit) != 0;
  }
  return region;
}

std::size_t to_region_index(Napi::Value value, const Job& job) {
  const std::size_t index = to_count(value);
  if (index >= job.regions.size()) refuse("no such region");
  return index;
}

std::size_t to_device_visible_region(Napi::Value value, const Job& job) {
  const std::size_t index = to_region_index(value, job);
  const Region& region = job.regions[index];
  if (region.host && !region.read && !region.written) refuse("the device cannot see that region");
  return index;
}

Argument to_argument(Napi::Value value, const Parameter& parameter, const Job& job) {
  if (parameter.kind == Parameter::Kind::array) return {to_device_visible_region(value, job), 0};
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

Launch to_launch(Napi::Object object, Napi::Value kernel_id, const Kernels& kernels,
                 const Job& job) {
  Launch launch;
  launch.kernel = find(kernels, kernel_id, "kernel")->second;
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
  launch.judged = to_flag(object.Get("judged"));
  return launch;
}

Step to_step(Napi::Value value, const Kernels& kernels, const Job& job) {
  const auto object = value.As<Napi::Object>();
  const Napi::Value kernel = object.Get("kernel");
  if (!kernel.IsUndefined()) return to_launch(object, kernel, kernels, job);
  if (object.Has("probe")) {
    Probe probe{find(kernels, object.Get("probe"), "kernel")->second, {}};
    if (object.Has("to")) probe.region = to_region_index(object.Get("to"), job);
    return probe;
  }
  if (object.Has("fill")) {
    return Fill{to_device_visible_region(object.Get("fill"), job),
                static_cast<std::uint8_t>(to_count(object.Get("byte"), 255))};
  }
  return Copy{to_region_index(object.Get("from"), job), to_region_index(object.Get("to"), job)};
}

Parameter to_parameter(Napi::Value value) {
  const auto object = value.As<Napi::Object>();
  const std::size_t bytes = to_count(object.Get("bytes"), 16);
  if (bytes == 0) refuse("an element cannot be empty");
  return {to_enum(object.Get("kind"), Parameter::Kind::local), bytes};
}

}  // namespace

SyclSetup to_sycl_setup(Napi::Value value) {
  const auto object = value.As<Napi::Object>();
  SyclSetup setup{to_list(object.Get("preload"), to_text), {}, to_text(object.Get("library"))};
  const auto environment = object.Get("environment").As<Napi::Object>();
  for (const std::string& name : to_list(environment.GetPropertyNames(), to_text)) {
    setup.environment[name] = to_text(environment.Get(name));
  }
  return setup;
}

Kernel to_kernel(Napi::Value value) {
  const auto object = value.As<Napi::Object>();
  return {.name = to_text(object.Get("name")),
          .library = to_text(object.Get("library")),
          .ptx = to_text(object.Get("ptx")),
          .symbol = to_text(object.Get("symbol")),
          .form = to_enum(object.Get("form"), Kernel::Form::nd_range),
          .dimensions = to_count(object.Get("dimensions"), 3),
          .parameters = to_list(object.Get("parameters"), to_parameter)};
}

Job to_job(Napi::Value regions, Napi::Value steps, const Kernels& kernels, const Blocks& blocks) {
  Job job;
  job.regions = to_list(regions, [&](Napi::Value region) { return to_region(region, blocks); });
  job.steps = to_list(steps, [&](Napi::Value step) { return to_step(step, kernels, job); });
  return job;
}

}  // namespace safe_sycl::binding
