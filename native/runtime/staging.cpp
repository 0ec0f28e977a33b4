#include "staging.hpp"

#include <algorithm>
#include <cstdint>

namespace safe_sycl {
namespace {

bool identical(const Region& a, const Region& b) {
  return !a.block == !b.block && a.address() == b.address() && a.bytes == b.bytes;
}

// False for a region that is only the source or target of a Copy. Such a region gets no address on
// the device, so it is ignored when looking for arrays that coincide or overlap.
bool is_for_kernels(const Region& region) { return region.read || region.written; }

}  // namespace

void Staging::bring_in() {
  staged_.resize(job_.regions.size());
  for (std::size_t i = 0; i < staged_.size(); ++i) {
    const Region& region = job_.regions[i];
    if (!region.block && !region.host) {
      staged_[i].copy = device_.memory->allocate(region.bytes);
      staged_[i].address = staged_[i].copy->address;
    } else if (is_for_kernels(region)) {
      stage_region(i);
    } else if (region.block) {
      staged_[i].address = region.address();
    }
  }
}

void Staging::stage_region(std::size_t index) {
  const Region& region = job_.regions[index];
  Staged& staged = staged_[index];
  bool read = false;
  bool written = false;
  bool overwritten = false;
  bool aligned = true;
  for (std::size_t i = 0; i < staged_.size(); ++i) {
    const Region& other = job_.regions[i];
    if (!is_for_kernels(other)) continue;
    if (identical(region, other)) {
      // One array passed twice is one array on the device too.
      if (i < index) {
        staged.address = staged_[i].address;
        return;
      }
      read = read || other.read;
      written = written || other.written;
      aligned = aligned && is_aligned(i);
    } else if (other.written && overlap(region, other)) {
      overwritten = true;
    }
  }
  if (written && overwritten) {
    throw Fault(Fault::Code::argument, "two arrays that the kernel writes overlap in part");
  }
  // An input that an output overlaps in part is read from a copy, as it was before the launch.
  if ((region.block || (device_.info.shares_host_memory && aligned)) && !overwritten) {
    staged.address = region.address();
    return;
  }
  staged.copy = device_.memory->allocate(region.bytes);
  staged.address = staged.copy->address;
  staged.write_back = written;
  if (region.block) return device_.stream->copy(staged.address, region.address(), region.bytes);
  if (read) device_.stream->upload(staged.address, region.host.get(), region.bytes);
}

bool Staging::is_aligned(std::size_t index) const {
  const auto address = reinterpret_cast<std::uintptr_t>(job_.regions[index].host.get());
  for (const Command& command : job_.commands) {
    const auto* const launch = std::get_if<Launch>(&command);
    for (std::size_t i = 0; launch != nullptr && i < launch->arguments.size(); ++i) {
      const Parameter& parameter = launch->kernel->parameters[i];
      if (parameter.kind == Parameter::Kind::array && launch->arguments[i][0] == index &&
          address % std::min<std::size_t>(parameter.element_bytes, 8) != 0) {
        return false;
      }
    }
  }
  return true;
}

void Staging::write_back() {
  for (std::size_t i = 0; i < staged_.size(); ++i) {
    const Region& region = job_.regions[i];
    if (staged_[i].write_back)
      device_.stream->download(region.host.get(), staged_[i].address, region.bytes);
  }
}

}  // namespace safe_sycl
