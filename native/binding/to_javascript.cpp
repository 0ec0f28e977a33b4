#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <numeric>

#include "convert.hpp"
#include "v8_buffers.hpp"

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

Napi::ArrayBuffer copy_of(Napi::Env env, const void* data, std::size_t bytes) {
  auto buffer = Napi::ArrayBuffer::New(env, bytes);
  if (bytes != 0) std::memcpy(buffer.Data(), data, bytes);
  return buffer;
}

Napi::Value from_pages(Napi::Env env, host::Pages pages, bool adopt) {
  constexpr std::size_t least_adopted = std::size_t{1} << 16;
  // V8 aborts on a buffer that is beyond its limit, which is 2^32 bytes in its older versions.
  constexpr std::size_t most = std::size_t{1} << 32;
  const std::size_t bytes = pages.size();
  if (bytes > most) throw std::bad_alloc();
  if (!adopt || bytes < least_adopted) return copy_of(env, pages.data(), bytes);
  return v8_buffers()->adopt(
      env, pages.disown(), bytes,
      [](void* data, std::size_t size, void* /*hint*/) { host::free_memory(data, size); });
}

Napi::Value from_totals(Napi::Env env, std::vector<TotalColumn> totals, bool adopt) {
  auto array = Napi::Array::New(env);
  for (std::uint32_t i = 0; i < totals.size(); ++i) {
    auto& [values, states] = totals[i];
    auto object = Napi::Object::New(env);
    object.Set("values", from_pages(env, std::move(values), adopt));
    static_assert(engine::TotalState::present == engine::TotalState{});
    if (std::accumulate(states.begin(), states.end(), 0, std::bit_or()) != 0) {
      const Napi::ArrayBuffer buffer = copy_of(env, states.data(), states.size());
      object.Set("states", Napi::Uint8Array::New(env, states.size(), buffer, 0));
    }
    array.Set(i, object);
  }
  return array;
}

Napi::Value from_failures(Napi::Env env, std::span<const RowFailure> failures) {
  auto array = Napi::Array::New(env);
  if (failures.empty()) return array;
  constexpr std::size_t each = sizeof failures[0].operands;
  auto operands = Napi::ArrayBuffer::New(env, failures.size() * each);
  auto* const bytes = static_cast<std::byte*>(operands.Data());
  for (std::uint32_t i = 0; i < failures.size(); ++i) {
    const Napi::HandleScope scope(env);
    const RowFailure& failure = failures[i];
    std::ranges::copy(failure.operands, bytes + i * each);
    auto object = Napi::Object::New(env);
    object.Set("instruction", number(failure.instruction));
    object.Set("sink", number(failure.sink));
    object.Set("row", number(failure.row));
    object.Set("kind", number(static_cast<int>(failure.kind)));
    object.Set("message", failure.message);
    object.Set("operands", Napi::Uint8Array::New(env, each, operands, i * each));
    array.Set(i, object);
  }
  return array;
}

}  // namespace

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

Napi::Value from_ending(Napi::Env env, Ending ending, bool adopt) {
  if (ending.fault) return from_fault(env, *ending.fault).Value();
  Outcome& outcome = ending.outcome;
  if (!ending.error && outcome.failures.empty() && outcome.totals.empty()) {
    return Napi::Number::New(env, number(outcome.rows));
  }
  auto object = Napi::Object::New(env);
  object.Set("step", number(ending.step));
  if (const auto& error = ending.error) {
    object.Set("kind", number(static_cast<int>(error->kind)));
    object.Set("index", number(error->index));
    object.Set("file", error->file);
    object.Set("line", error->line);
    object.Set("message", error->message);
    return object;
  }
  try {
    object.Set("rows", number(outcome.rows));
    object.Set("failures", from_failures(env, outcome.failures));
    object.Set("totals", from_totals(env, std::move(outcome.totals), adopt));
    return object;
  } catch (const std::bad_alloc&) {
    return from_fault(env, current_fault()).Value();
  }
}

}  // namespace safe_sycl::binding
