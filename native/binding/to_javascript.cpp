#include <array>
#include <cstring>

#include "convert.hpp"

namespace safe_sycl::binding {
namespace {

template <class Integer>
double number(Integer value) {
  return static_cast<double>(value);
}

Napi::Array from_extents(Napi::Env env, const Extents& extents) {
  auto array = Napi::Array::New(env);
  for (std::uint32_t i = 0; i < extents.size(); ++i) array.Set(i, number(extents[i]));
  return array;
}

Napi::Object from_device(Napi::Env env, const DeviceInfo& device) {
  auto object = Napi::Object::New(env);
  object.Set("id", device.id);
  object.Set("name", device.name);
  object.Set("type", device.is_gpu ? "gpu" : "cpu");
  object.Set("backend", device.backend);
  object.Set("supportsF64", device.has_f64);
  object.Set("sharesHostMemory", device.shares_host_memory);
  object.Set("computeUnits", number(device.compute_units));
  object.Set("memoryBytes", number(device.memory_bytes));
  object.Set("localMemoryBytes", number(device.local_memory_bytes));
  object.Set("maxWorkGroupSize", number(device.max_group_size));
  object.Set("maxLocalRange", from_extents(env, device.max_group_extents));
  object.Set("maxWorkGroups", from_extents(env, device.max_group_counts));
  return object;
}

}  // namespace

Napi::Value from_devices(Napi::Env env, const std::vector<DeviceInfo>& devices) {
  auto array = Napi::Array::New(env);
  for (std::uint32_t i = 0; i < devices.size(); ++i) array.Set(i, from_device(env, devices[i]));
  return array;
}

Napi::Error from_fault(Napi::Env env, const Fault& fault) {
  constexpr std::array codes{"backend", "out_of_memory", "limit", "argument", "pack", "feature"};
  auto error = Napi::Error::New(env, fault.what());
  error.Set("fault", codes.at(static_cast<std::size_t>(fault.code)));
  return error;
}

Napi::Value from_verdict(Napi::Env env, const Verdict& verdict) {
  if (verdict.fault) return from_fault(env, *verdict.fault).Value();
  if (!verdict.error) return env.Undefined();
  const device_error& error = *verdict.error;
  auto object = Napi::Object::New(env);
  object.Set("step", number(verdict.step));
  object.Set("kind", number(static_cast<int>(error.kind)));
  object.Set("index", number(error.index));
  object.Set("file", error.file);
  object.Set("line", error.line);
  object.Set("message", error.message);
  object.Set("operands",
             Napi::Buffer<char>::Copy(env, error.operands.data(), error.operands.size()));
  return object;
}

}  // namespace safe_sycl::binding
