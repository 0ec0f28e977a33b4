// Where a program's columns and temporary arrays lie while a device works on some of its rows.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "../host/stage_timer.hpp"
#include "call.hpp"
#include "pieces.hpp"

namespace safe_sycl::device {

using namespace engine;

inline constexpr std::uint64_t word_bytes = sizeof(std::uint64_t);

// What stays the same for a whole execution.
struct Context {
  const Execution& execution;
  std::span<const Region> regions;
  const OpenDevice& device;
  StageTimer& timer;
};

class Workspace {
 public:
  explicit Workspace(const Context& context) : context_(context) {}
  // Waits for the device, which may still be using the memory.
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  [[nodiscard]] const Execution& execution() const { return context_.execution; }
  [[nodiscard]] const Program& program() const { return execution().program; }
  [[nodiscard]] const DeviceInfo& info() const { return context_.device.info; }
  [[nodiscard]] bool on_nvidia() const { return info().backend == "cuda"; }
  [[nodiscard]] Stream& stream() const { return *context_.device.stream; }
  [[nodiscard]] const OpenDevice& device() const { return context_.device; }
  [[nodiscard]] const std::shared_ptr<const Kernel>& kernel(const std::string& name) const {
    return execution().kernels.at(name);
  }
  [[nodiscard]] Call call(const std::string& name) const { return {*kernel(name), device()}; }
  // Of a kernel that must stay loaded until the device is done with it.
  Call call_held(std::shared_ptr<const Kernel> kernel) {
    return {*kernels_.emplace_back(std::move(kernel)), device()};
  }

  // Its contents are left over from earlier use.
  Array temporary(std::uint64_t bytes);
  Array filled(std::uint64_t bytes, std::uint8_t byte = 0);
  // For one launch to use by itself. The next launch may be given the same memory.
  Array scratch(std::uint64_t bytes);
  // Zeros that outlast the workspace, in `memory`. What that held before lasts as the workspace
  // does.
  Array replace(std::shared_ptr<const Block>& memory, std::uint64_t bytes);
  // Of a copy, which lasts as long as the workspace.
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

  // The piece with every input where kernels can read it. A column is aligned to `rows_at_once` of
  // its elements, and to the card's widest load. Only a bitmap then has a `start`.
  Piece bring(Piece piece, std::uint64_t rows_at_once);
  // The input of a piece that has been brought. Empty for `none`, or if it is left out.
  [[nodiscard]] Array input(const Piece& piece, std::int64_t index) const;

  // Room for `rows` of an output from row `first` on. The kernel may write `unit` bytes at a time,
  // and the array is a whole number of those. Of a bitmap, the first byte holds the earlier bits.
  Array output(std::int64_t index, std::uint64_t first, std::uint64_t rows, std::uint64_t unit = 1);
  // Starts to bring back the outputs that the device could not write directly.
  void write_back();

 private:
  struct Detour {
    std::byte* to;
    bool on_device;
    Array from;
  };

  [[nodiscard]] bool reaches(const std::byte* address, bool on_device,
                             std::uint64_t alignment) const;

  const Context& context_;
  std::vector<std::shared_ptr<const Block>> blocks_;
  std::vector<host::Pages> pages_;
  std::vector<Detour> detours_;
  std::vector<std::shared_ptr<const Kernel>> kernels_;
  Array scratch_;
};

inline std::uint64_t address_of(Array array) {
  return reinterpret_cast<std::uintptr_t>(array.address);
}

}  // namespace safe_sycl::device
