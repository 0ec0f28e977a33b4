// Lays out a kernel's arguments as safe_numbers/kernel/abi.hpp says.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "backend.hpp"

namespace safe_sycl {

// Takes the arguments in the order of the kernel's parameters.
class LaunchWords {
 public:
  explicit LaunchWords(Dispatch& dispatch) : dispatch_(dispatch) {
    dispatch.words.assign(dispatch.range.begin(), dispatch.range.end());
    dispatch.words.push_back(static_cast<std::uint64_t>(dispatch.cache));
    dispatch.local_bytes = 0;
  }

  void add_array(const Parameter& parameter, const void* address, std::uint64_t bytes) {
    dispatch_.words.push_back(reinterpret_cast<std::uintptr_t>(address));
    dispatch_.words.push_back(bytes / parameter.element_bytes);
  }

  void add_local(const Parameter& parameter, std::uint64_t length, const DeviceInfo& device) {
    std::uint64_t& bytes = dispatch_.local_bytes;
    local_offsets_.push_back(dispatch_.words.size());
    dispatch_.words.push_back(bytes);
    dispatch_.words.push_back(length);
    bytes += round_up(std::max<std::uint64_t>(length, 1) * parameter.element_bytes, 16);
    if (bytes <= device.local_memory_bytes) return;
    throw Fault(Fault::Code::limit, "local memory of " + std::to_string(bytes) +
                                        " bytes exceeds the device's limit of " +
                                        std::to_string(device.local_memory_bytes));
  }

  void add_scalar(const Parameter& parameter, std::uint64_t low, std::uint64_t high) {
    dispatch_.words.push_back(low);
    if (parameter.element_bytes > sizeof low) dispatch_.words.push_back(high);
  }

  // A kernel sends a bad index to the start of local memory. This moves the arrays out of the way,
  // unless that could take the room that group functions need for themselves.
  void spare_local_memory(const DeviceInfo& device) {
    constexpr std::uint64_t spare = 16;
    constexpr std::uint64_t margin = 4096;
    if (local_offsets_.empty() || dispatch_.local_bytes + margin > device.local_memory_bytes)
      return;
    for (const std::size_t word : local_offsets_) dispatch_.words[word] += spare;
    dispatch_.local_bytes += spare;
  }

 private:
  Dispatch& dispatch_;
  std::vector<std::size_t> local_offsets_;  // where among the words each is
};

}  // namespace safe_sycl
