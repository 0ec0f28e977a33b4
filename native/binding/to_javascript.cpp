#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <numeric>
#include <unordered_map>

#include "convert.hpp"
#include "v8_buffers.hpp"

namespace safe_sycl::binding {
namespace {

// The largest buffer that older versions of V8 allow. Asking for more would abort the process.
constexpr std::size_t most_buffer_bytes = std::size_t{1} << 32;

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
  const std::size_t bytes = pages.size();
  if (bytes > most_buffer_bytes) throw std::bad_alloc();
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

Napi::Value from_buffers(Napi::Env env, std::vector<host::Pages> buffers, bool adopt) {
  auto array = Napi::Array::New(env);
  for (std::uint32_t i = 0; i < buffers.size(); ++i) {
    array.Set(i, from_pages(env, std::move(buffers[i]), adopt));
  }
  return array;
}

Napi::Value from_made(Napi::Env env, std::vector<std::vector<host::Pages>> made, bool adopt) {
  auto commands = Napi::Array::New(env);
  for (std::uint32_t command = 0; command < made.size(); ++command) {
    if (made[command].empty()) continue;
    commands.Set(command, from_buffers(env, std::move(made[command]), adopt));
  }
  return commands;
}

// The failures cross as one column for each field, because a million objects would fill
// JavaScript's heap.
Napi::Value from_failures(Napi::Env env, std::span<const RowFailure> failures) {
  auto object = Napi::Object::New(env);
  const auto add_column = [&](const char* name, auto value_of) {
    auto column = Napi::Float64Array::New(env, failures.size());
    std::ranges::transform(failures, column.Data(),
                           [&](const RowFailure& failure) { return number(value_of(failure)); });
    object.Set(name, column);
  };
  // Every failure gets as many bytes as the longest needs.
  const auto add_bytes = [&](const char* name, auto field) {
    const auto bytes_in = [&](const RowFailure& x) { return std::as_bytes(std::span(x.*field)); };
    std::size_t each = 0;
    for (const RowFailure& failure : failures) each = std::max(each, bytes_in(failure).size());
    if (each > most_buffer_bytes / failures.size()) throw std::bad_alloc();
    auto column = Napi::Uint8Array::New(env, failures.size() * each);
    for (std::size_t i = 0; i < failures.size(); ++i) {
      std::ranges::copy(bytes_in(failures[i]),
                        reinterpret_cast<std::byte*>(column.Data()) + i * each);
    }
    object.Set(name, column);
  };
  add_bytes("operands", &RowFailure::operands);
  add_bytes("listed", &RowFailure::listed);
  add_column("row", [](const RowFailure& x) { return x.row; });
  add_column("origin", [](const RowFailure& x) { return x.origin; });
  add_column("instruction", [](const RowFailure& x) { return x.instruction; });
  add_column("sink", [](const RowFailure& x) { return x.sink; });
  add_column("kind", [](const RowFailure& x) { return static_cast<int>(x.kind); });
  auto messages = Napi::Array::New(env);
  std::unordered_map<const char*, std::uint32_t> indexes;
  add_column("message", [&](const RowFailure& x) {
    const auto [entry, is_new] = indexes.try_emplace(x.message, indexes.size());
    if (is_new) messages.Set(entry->second, x.message);
    return entry->second;
  });
  object.Set("messages", messages);
  return object;
}

Napi::Array from_stages(Napi::Env env, const std::vector<Stage>& stages) {
  constexpr std::array kinds{"program", "sort", "index"};
  auto array = Napi::Array::New(env);
  for (std::uint32_t i = 0; i < stages.size(); ++i) {
    auto object = Napi::Object::New(env);
    object.Set("kind", kinds.at(static_cast<std::size_t>(stages[i].kind)));
    object.Set("device", stages[i].device);
    object.Set("compiled", stages[i].compiled);
    if (!stages[i].refusal.empty()) object.Set("refusal", stages[i].refusal);
    object.Set("ms", stages[i].ms);
    array.Set(i, object);
  }
  return array;
}

Napi::Object ending_as_object(Napi::Env env, Ending& ending, bool adopt) {
  Outcome& outcome = ending.outcome;
  auto object = ending.fault ? from_fault(env, *ending.fault).Value() : Napi::Object::New(env);
  object.Set("command", number(ending.command));
  if (ending.fault) return object;
  if (ending.kernel_ms) object.Set("deviceMs", *ending.kernel_ms);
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
    if (!outcome.failures.empty()) object.Set("failed", from_failures(env, outcome.failures));
    if (outcome.skipped != 0) object.Set("skipped", number(outcome.skipped));
    if (!ending.made.empty()) object.Set("made", from_made(env, std::move(ending.made), adopt));
    if (!outcome.outputs.empty())
      object.Set("outputs", from_buffers(env, std::move(outcome.outputs), adopt));
    object.Set("totals", from_totals(env, std::move(outcome.totals), adopt));
    return object;
  } catch (const std::bad_alloc&) {
    return from_fault(env, current_fault()).Value();
  }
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
  const bool timed = ending.timer.has_started();
  const Outcome& outcome = ending.outcome;
  if (!ending.fault && !ending.error && !ending.kernel_ms && !timed && outcome.failures.empty() &&
      outcome.totals.empty() && outcome.outputs.empty() && ending.made.empty()) {
    return Napi::Number::New(env, number(outcome.rows));
  }
  Napi::Object object = ending_as_object(env, ending, adopt);
  if (timed) object.Set("stages", from_stages(env, ending.timer.stages()));
  return object;
}

}  // namespace safe_sycl::binding
