#include "probe.hpp"

#include <array>
#include <map>
#include <mutex>
#include <string>

#include "../backends/devices.hpp"
#include "job.hpp"

namespace safe_sycl {
namespace {

struct Shape {
  std::uint32_t x;
  std::uint32_t y;
};

constexpr std::uint32_t items = 64;
constexpr std::array<Shape, 2> shapes{{{64, 1}, {8, 8}}};

struct Answers {
  std::array<std::uint32_t, items> widths{};
  std::array<std::uint32_t, items> lanes{};
};

bool fits(Shape shape, const DeviceInfo& device) {
  return items <= device.max_group_size && shape.x <= device.max_group_extents[2] &&
         shape.y <= device.max_group_extents[1];
}

Answers run_shape(Shape shape, const std::shared_ptr<const OpenDevice>& device,
                  const std::shared_ptr<const Kernel>& kernel) {
  const auto answers = std::make_shared<Answers>();
  const auto region = [&](auto& array) {
    return Region{
        nullptr, {answers, reinterpret_cast<std::byte*>(array.data())}, sizeof array, true, true};
  };
  Launch launch{kernel, {{0, 0}, {1, 0}}, {}};
  launch.dispatch.range = launch.dispatch.group = {shape.y, shape.x, 1};
  Job job{device, {region(answers->widths), region(answers->lanes)}, {launch}};
  const Ending ending = run_job(job, false);
  if (ending.fault) throw Fault(*ending.fault);
  if (ending.error || answers->widths[0] == 0) {
    throw Fault(Fault::Code::backend, "the probe's kernel gave no answer");
  }
  return *answers;
}

SubGroups measure(const DeviceInfo& info, const std::shared_ptr<const Kernel>& kernel) {
  const auto device = std::make_shared<const OpenDevice>(open_device(info.id, true));
  std::uint32_t width = 0;
  for (const Shape shape : shapes) {
    if (!fits(shape, info)) continue;
    const Answers answers = run_shape(shape, device, kernel);
    if (width == 0) width = answers.widths[0];
    for (std::uint32_t id = 0; id < items; ++id) {
      if (answers.widths[id] != width || answers.lanes[id] != id % width) {
        return {width, 0, shape.x, shape.y};
      }
    }
  }
  return {width, width != 0 ? 1U : 0U, 0, 0};
}

}  // namespace

SubGroups probe_sub_groups(const DeviceInfo& device, const std::shared_ptr<const Kernel>& kernel) {
  static std::mutex mutex;
  static auto* const measured = new std::map<std::string, SubGroups>;
  const std::lock_guard lock(mutex);
  if (const auto known = measured->find(device.id); known != measured->end()) return known->second;
  if (kernel->parameters.size() != 2) throw Fault(Fault::Code::argument, "that is not the probe");
  return measured->emplace(device.id, measure(device, kernel)).first->second;
}

void require_warp_shuffle(const DeviceInfo& device, const std::shared_ptr<const Kernel>& kernel) {
  std::string why = "it failed the sub-group probe";
  try {
    if (probe_sub_groups(device, kernel).lanes_match != 0) return;
  } catch (const std::exception& error) {
    why = std::string("the sub-group probe could not run: ") + error.what();
  }
  throw Fault(Fault::Code::feature,
              "the kernel needs warp_shuffle, which " + device.name + " has not earned: " + why);
}

}  // namespace safe_sycl
