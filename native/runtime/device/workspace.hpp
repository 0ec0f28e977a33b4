// Where a program's columns and temporary arrays lie while a device runs it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "../execution.hpp"
#include "call.hpp"

namespace safe_sycl::device {

class Workspace {
 public:
  Workspace(const Execution& execution, std::span<const Region> regions, const OpenDevice& device)
      : execution_(execution), regions_(regions), device_(device) {}
  // Waits for the device, which may still be using the memory.
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  [[nodiscard]] const Execution& execution() const { return execution_; }
  [[nodiscard]] const engine::Program& program() const { return execution_.program; }
  [[nodiscard]] const DeviceInfo& info() const { return device_.info; }
  [[nodiscard]] Stream& stream() const { return *device_.stream; }
  [[nodiscard]] Call call(const std::string& kernel) const {
    return {*execution_.kernels.at(kernel), device_};
  }

  // Its contents are left over from earlier use.
  Array temporary(std::uint64_t bytes);

  // All of an input of the only segment, uploaded if need be. Empty for `none`, or if it is left
  // out.
  Array input(std::int64_t index);
  // `unit` is how many bytes the kernel writes at a time, and the array is a whole number of those.
  Array output(std::int64_t index, std::uint64_t unit = 1);
  // Starts to bring back the outputs that the device could not write directly.
  void write_back() const;

 private:
  struct Download {
    std::byte* host;
    Array from;
  };

  [[nodiscard]] bool reaches(const Region& region, const std::byte* address,
                             std::uint64_t alignment) const;

  const Execution& execution_;
  std::span<const Region> regions_;
  const OpenDevice& device_;
  std::vector<std::shared_ptr<const Block>> blocks_;
  std::vector<Download> downloads_;
};

}  // namespace safe_sycl::device
