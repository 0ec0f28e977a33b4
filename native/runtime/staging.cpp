#include "staging.hpp"

#include <algorithm>
#include <cstdint>

namespace safe_sycl {
namespace {

bool identical(const Region& a, const Region& b) {
  return !a.block == !b.block && a.address() == b.address() && a.bytes == b.bytes;
}

// The end of a Copy has no place on the device, so no other region can share one with it.
bool is_for_kernels(const Region& region) { return region.read || region.written; }

}  // namespace

void Staging::bring_in() {
  places_.resize(job_.regions.size());
  for (std::size_t i = 0; i < places_.size(); ++i) {
    const Region& region = job_.regions[i];
    if (!region.block && !region.host) {
      places_[i].copy = device_.memory->allocate(region.bytes);
      places_[i].address = places_[i].copy->address;
    } else if (is_for_kernels(region)) {
      place_region(i);
    } else if (region.block) {
      places_[i].address = region.address();
    }
  }
}

void Staging::place_region(std::size_t index) {
  const Region& region = job_.regions[index];
  Place& place = places_[index];
  bool read = false;
  bool written = false;
  bool overwritten = false;
  bool aligned = true;
  for (std::size_t i = 0; i < places_.size(); ++i) {
    const Region& other = job_.regions[i];
    if (!is_for_kernels(other)) continue;
    if (identical(region, other)) {
      // One array passed twice is one array on the device too.
      if (i < index) {
        place.address = places_[i].address;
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
    place.address = region.address();
    return;
  }
  place.copy = device_.memory->allocate(region.bytes);
  place.address = place.copy->address;
  place.write_back = written;
  if (region.block) return device_.stream->copy(place.address, region.address(), region.bytes);
  if (read) device_.stream->upload(place.address, region.host.get(), region.bytes);
}

bool Staging::is_aligned(std::size_t index) const {
  const auto address = reinterpret_cast<std::uintptr_t>(job_.regions[index].host.get());
  for (const Step& step : job_.steps) {
    const auto* const launch = std::get_if<Launch>(&step);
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
  for (std::size_t i = 0; i < places_.size(); ++i) {
    const Region& region = job_.regions[i];
    if (places_[i].write_back)
      device_.stream->download(region.host.get(), places_[i].address, region.bytes);
  }
}

}  // namespace safe_sycl
