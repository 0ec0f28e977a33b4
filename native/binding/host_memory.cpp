#include "host_memory.hpp"

#include <algorithm>
#include <cstring>

#include "../host/system/threads.hpp"
#include "v8_buffers.hpp"
#include "values.hpp"

namespace safe_sycl::binding {
namespace {

struct Located {
  std::byte* data = nullptr;
  std::size_t bytes = 0;
};

// This also asks for the array's buffer, which makes the engine move a small array out of its heap.
// In the heap, a collection could change its address.
Located locate(Napi::Value view, napi_value& buffer) {
  constexpr std::array<std::size_t, 11> element_bytes{1, 1, 1, 2, 2, 4, 4, 4, 8, 8, 8};
  void* data = nullptr;
  std::size_t length = 0;
  napi_typedarray_type type = napi_uint8_array;
  const napi_status status =
      view.IsTypedArray()
          ? napi_get_typedarray_info(view.Env(), view, &type, &length, &data, &buffer, nullptr)
          : napi_get_dataview_info(view.Env(), view, &length, &data, &buffer, nullptr);
  const auto kind = static_cast<std::size_t>(type);
  if (status != napi_ok || kind >= element_bytes.size())
    refuse("expected a typed array or a DataView");
  return {static_cast<std::byte*>(data), length * element_bytes.at(kind)};
}

// Returns null if `bytes` is 0.
std::byte* address_of(Napi::Value view, std::size_t bytes, napi_value& buffer) {
  const Located found = locate(view, buffer);
  if (bytes > found.bytes) refuse("an array's buffer was detached or shrunk");
  return bytes != 0 ? found.data : nullptr;
}

// The event loop waits for this, so the host's threads share a large copy.
void copy_bytes(std::byte* to, const std::byte* from, std::size_t bytes) {
  constexpr std::size_t part = std::size_t{2} << 20;
  host::for_each_task(divide_up(bytes, part), host::thread_limit(), [&](std::size_t i) {
    std::memcpy(to + i * part, from + i * part, std::min(part, bytes - i * part));
  });
}

bool is_written(const Job& job, std::size_t region) {
  return job.regions[region].written ||
         std::ranges::any_of(job.commands, [&](const Command& command) {
           if (const auto* copy = std::get_if<Copy>(&command)) return copy->to == region;
           if (const auto* fill = std::get_if<Fill>(&command)) return fill->region == region;
           const auto* const probe = std::get_if<Probe>(&command);
           return probe != nullptr && probe->region == region;
         });
}

}  // namespace

void borrow_memory(Job& job, std::span<const View> views) {
  for (const View& view : views) {
    Region& region = job.regions[view.region];
    napi_value buffer = nullptr;
    region.host = {std::shared_ptr<void>(), address_of(view.array, region.bytes, buffer)};
  }
}

bool can_hold_memory() { return v8_buffers() != nullptr; }

void hold_memory(Job& job, std::span<const View> views) {
  for (const View& view : views) {
    Region& region = job.regions[view.region];
    napi_value buffer = nullptr;
    std::byte* const address = address_of(view.array, region.bytes, buffer);
    if (address != nullptr) region.host = {v8_buffers()->share(buffer), address};
  }
}

Copies::Copies(const Job& job, std::span<const View> views) {
  for (const auto& [region, array] : views) {
    const std::size_t bytes = job.regions[region].bytes;
    napi_value buffer = nullptr;
    if (address_of(array, bytes, buffer) == nullptr) continue;
    entries_.push_back({region, Napi::Persistent(array), bytes, is_written(job, region), {}});
  }
}

// Arrays that overlap share one copy, so that they overlap there in the same way.
void Copies::copy_in(Job& job) {
  struct Original {
    std::byte* data;
    Entry* entry;
  };
  std::vector<Original> originals;
  for (Entry& entry : entries_) {
    napi_value buffer = nullptr;
    originals.push_back({address_of(entry.array.Value(), entry.bytes, buffer), &entry});
  }
  std::ranges::sort(originals, {}, &Original::data);
  for (auto first = originals.begin(); first != originals.end();) {
    std::byte* const start = first->data;
    std::byte* end = start + 1;
    auto last = first;
    for (; last != originals.end() && std::less()(last->data, end); ++last) {
      end = std::max(end, last->data + last->entry->bytes);
    }
    const auto bytes = static_cast<std::size_t>(end - start);
    const std::shared_ptr<std::byte> copy = host::shared_pages(bytes);
    copy_bytes(copy.get(), start, bytes);
    for (; first != last; ++first) {
      first->entry->copy = {copy, copy.get() + (first->data - start)};
      job.regions[first->entry->region].host = first->entry->copy;
    }
  }
}

bool Copies::copy_back() const {
  bool whole = true;
  for (const Entry& entry : entries_) {
    if (!entry.written || !entry.copy) continue;
    napi_value buffer = nullptr;
    const Located found = locate(entry.array.Value(), buffer);
    if (found.bytes < entry.bytes)
      whole = false;
    else
      copy_bytes(found.data, entry.copy.get(), entry.bytes);
  }
  return whole;
}

}  // namespace safe_sycl::binding
