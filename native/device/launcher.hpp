// Launches built-in kernels, and holds the memory that they use until the device is done with it.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "../host/system/pages.hpp"
#include "call.hpp"

namespace safe_sycl::device {

using namespace engine;

inline constexpr std::uint64_t word_bytes = sizeof(std::uint64_t);

class Launcher {
 public:
  using Kernels = std::map<std::string, std::shared_ptr<const Kernel>>;

  Launcher(const OpenDevice& device, const Kernels& kernels, const std::atomic<bool>& cancelled)
      : device_(device), kernels_(kernels), cancelled_(cancelled) {}
  // Waits for the device, which may still be using the memory.
  ~Launcher();
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;

  [[nodiscard]] const DeviceInfo& info() const { return device_.info; }
  [[nodiscard]] bool on_nvidia() const { return info().backend == "cuda"; }
  [[nodiscard]] Stream& stream() const { return *device_.stream; }
  [[nodiscard]] const OpenDevice& device() const { return device_; }
  [[nodiscard]] const std::shared_ptr<const Kernel>& kernel(const std::string& name) const {
    return kernels_.at(name);
  }
  [[nodiscard]] Call call(const std::string& name) const { return {*kernel(name), device()}; }
  // Of a kernel that must stay loaded until the device is done with it.
  Call call_held(std::shared_ptr<const Kernel> kernel) {
    return {*held_kernels_.emplace_back(std::move(kernel)), device()};
  }
  // Launches one of a series of kernels over that many work-items. Throws if the job has been
  // cancelled, since nobody then reads its ending.
  void launch_unless_cancelled(const Call& call, std::uint64_t items) const;

  // Its contents are left over from earlier use.
  Array temporary(std::uint64_t bytes);
  Array filled(std::uint64_t bytes, std::uint8_t byte = 0);
  // For one launch to use by itself. The next launch may be given the same memory.
  Array scratch(std::uint64_t bytes);
  // A temporary array that outlasts the launcher, in `memory`. What that held before lasts as the
  // launcher does.
  Array lasting(std::shared_ptr<const Block>& memory, std::uint64_t bytes);
  // The same, of zeros.
  Array replace(std::shared_ptr<const Block>& memory, std::uint64_t bytes);
  // Of a copy, which lasts as long as the launcher.
  Array uploaded(const void* data, std::uint64_t bytes);
  template <class T>
  Array uploaded(const std::vector<T>& list) {
    return uploaded(list.data(), list.size() * sizeof(T));
  }
  // The contents are there after the next wait.
  template <class T>
  std::span<T> download(Array array) {
    const host::Pages& pages = pages_.emplace_back(array.bytes);
    stream().download(pages.data(), array.address, array.bytes);
    return {pages.as<T>(), array.bytes / sizeof(T)};
  }

  // Whether kernels can use memory where it lies.
  [[nodiscard]] bool reaches(const std::byte* address, bool on_device,
                             std::uint64_t alignment) const;
  // What a kernel needs of an array whose elements have that many bytes.
  [[nodiscard]] std::uint64_t alignment_for(std::uint64_t bytes) const;
  // These two copy between an array and memory that may be the host's or the device's.
  void copy_in(Array to, const std::byte* from, bool on_device) const;
  void copy_out(std::byte* to, bool on_device, Array from) const;
  // The bytes themselves if kernels can read them, and otherwise a temporary copy.
  Array readable(const std::byte* data, std::uint64_t bytes, bool on_device,
                 std::uint64_t alignment);

 private:
  const OpenDevice& device_;
  const Kernels& kernels_;
  const std::atomic<bool>& cancelled_;
  std::vector<std::shared_ptr<const Block>> blocks_;
  std::vector<host::Pages> pages_;
  std::vector<std::shared_ptr<const Kernel>> held_kernels_;
  Array scratch_;
};

inline std::uint64_t address_of(Array array) {
  return reinterpret_cast<std::uintptr_t>(array.address);
}

}  // namespace safe_sycl::device
