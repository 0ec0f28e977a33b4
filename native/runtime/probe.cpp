#include "probe.hpp"

#include <array>
#include <map>
#include <mutex>
#include <string>

#include "devices.hpp"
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
  return ending.fault || ending.error ? Answers{} : *answers;
}

SubGroups measure(const DeviceInfo& info, const std::shared_ptr<const Kernel>& kernel) {
  const auto device = std::make_shared<const OpenDevice>(open_device(info.id, true));
  std::uint32_t width = 0;
  for (const Shape shape : shapes) {
    if (!fits(shape, info)) continue;
    const Answers answers = run_shape(shape, device, kernel);
    if (answers.widths[0] == 0) return {};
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
  const auto [entry, is_new] = measured->try_emplace(device.id);
  try {
    if (is_new && kernel->parameters.size() == 2) entry->second = measure(device, kernel);
  } catch (const std::exception&) {
    // The entry already says that there is no support.
  }
  return entry->second;
}

}  // namespace safe_sycl
