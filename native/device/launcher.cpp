#include "launcher.hpp"

#include <algorithm>
#include <cstring>

namespace safe_sycl::device {

Launcher::~Launcher() {
  try {
    stream().wait();
  } catch (const std::exception&) {
    // Work is left unfinished here only on the way out of an earlier fault.
    return;
  }
}

void Launcher::launch_unless_cancelled(const Call& call, std::uint64_t items) const {
  // Launches that are queued cannot be taken back, so long ones are made one at a time.
  constexpr std::uint64_t many_items = 1 << 21;
  if (items >= many_items) stream().wait();
  if (cancelled_) throw Fault(Fault::Code::argument, "the job was cancelled");
  call.launch(items, 1);
}

Array Launcher::temporary(std::uint64_t bytes) {
  const auto& block = blocks_.emplace_back(device_.memory->allocate(bytes));
  return {static_cast<std::byte*>(block->address), bytes};
}

Array Launcher::filled(std::uint64_t bytes, std::uint8_t byte) {
  const Array array = temporary(bytes);
  stream().fill(array.address, byte, bytes);
  return array;
}

Array Launcher::scratch(std::uint64_t bytes) {
  if (scratch_.bytes < bytes) scratch_ = temporary(bytes);
  return scratch_;
}

Array Launcher::lasting(std::shared_ptr<const Block>& memory, std::uint64_t bytes) {
  blocks_.push_back(memory);
  const Array array = temporary(bytes);
  memory = blocks_.back();
  return array;
}

Array Launcher::replace(std::shared_ptr<const Block>& memory, std::uint64_t bytes) {
  const Array array = lasting(memory, bytes);
  stream().fill(array.address, 0, bytes);
  return array;
}

Array Launcher::uploaded(const void* data, std::uint64_t bytes) {
  const Array array = temporary(bytes);
  if (bytes == 0) return array;
  stream().upload(array.address, std::memcpy(pages_.emplace_back(bytes).data(), data, bytes),
                  bytes);
  return array;
}

bool Launcher::reaches(const std::byte* address, bool on_device, std::uint64_t alignment) const {
  return (on_device || info().shares_host_memory) &&
         reinterpret_cast<std::uintptr_t>(address) % alignment == 0;
}

std::uint64_t Launcher::alignment_for(std::uint64_t bytes) const {
  return std::clamp<std::uint64_t>(bytes, 1, on_nvidia() ? 16 : 8);
}

void Launcher::copy_in(Array to, const std::byte* from, bool on_device) const {
  if (on_device) return stream().copy(to.address, from, to.bytes);
  stream().upload(to.address, from, to.bytes);
}

void Launcher::copy_out(std::byte* to, bool on_device, Array from) const {
  if (on_device) return stream().copy(to, from.address, from.bytes);
  stream().download(to, from.address, from.bytes);
}

Array Launcher::readable(const std::byte* data, std::uint64_t bytes, bool on_device,
                         std::uint64_t alignment) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): an Array may be one that is only read.
  if (reaches(data, on_device, alignment)) return {const_cast<std::byte*>(data), bytes};
  const Array copy = temporary(bytes);
  copy_in(copy, data, on_device);
  return copy;
}

}  // namespace safe_sycl::device
