#include "workspace.hpp"

#include <algorithm>

namespace safe_sycl::device {

using engine::none;

Workspace::~Workspace() {
  try {
    stream().wait();
  } catch (const std::exception&) {
    // Work is left unfinished here only on the way out of an earlier fault.
    return;
  }
}

Array Workspace::temporary(std::uint64_t bytes) {
  const auto& block = blocks_.emplace_back(device_.memory->allocate(bytes));
  return {static_cast<std::byte*>(block->address), bytes};
}

bool Workspace::reaches(const Region& region, const std::byte* address,
                        std::uint64_t alignment) const {
  return region.block ||
         (info().shares_host_memory && reinterpret_cast<std::uintptr_t>(address) % alignment == 0);
}

Array Workspace::input(std::int64_t index) {
  if (index == none) return {};
  const auto place = static_cast<std::size_t>(index);
  const engine::InputRecord& input = execution_.inputs[place];
  if (input.region == none) return {};
  const Region& region = regions_[static_cast<std::size_t>(input.region)];
  const std::uint64_t bits = program().inputs()[place].bits;
  const Array own{region.address() + static_cast<std::uint64_t>(input.start) * bits / 8,
                  divide_up(execution_.rows * bits, 8)};
  const bool overwritten = execution_.sharing(place, regions_) == Sharing::partly;
  if (overwritten && region.block) {
    throw Fault(Fault::Code::argument, "a device array that is written cannot also be a bitmap");
  }
  if (!overwritten && reaches(region, own.address, std::clamp<std::uint64_t>(bits / 8, 1, 8))) {
    return own;
  }
  const Array copy = temporary(own.bytes);
  stream().upload(copy.address, own.address, own.bytes);
  return copy;
}

Array Workspace::output(std::int64_t index, std::uint64_t unit) {
  if (index == none) return {};
  const auto place = static_cast<std::size_t>(index);
  const Region& region = regions_[static_cast<std::size_t>(execution_.outputs[place].region)];
  const std::uint64_t bits = program().outputs()[place].bits;
  const std::uint64_t bytes = divide_up(execution_.rows * bits, 8);
  const std::uint64_t alignment = std::clamp<std::uint64_t>(bits / 8, unit, 8);
  // A block is padded, and the host's memory is not.
  if (reaches(region, region.address(), alignment) && (region.block || bytes % unit == 0)) {
    return {region.address(), round_up(bytes, unit)};
  }
  const Array copy = temporary(round_up(bytes, unit));
  downloads_.push_back({region.address(), {copy.address, bytes}});
  return copy;
}

void Workspace::write_back() const {
  for (const auto& [host, from] : downloads_) stream().download(host, from.address, from.bytes);
}

}  // namespace safe_sycl::device
