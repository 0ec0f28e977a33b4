#include "task.hpp"

#include <cmath>
#include <utility>

#include "../system/threads.hpp"

namespace safe_sycl::host {

std::vector<Pages> Task::run() {
  StateHolder* const holder = command_.holder.get();
  std::unique_lock<std::mutex> lock;
  if (holder != nullptr) lock = std::unique_lock(holder->in_use);
  command_.function(*this);
  if (holder != nullptr && holder->state) holder->weight = holder->state->weight();
  return std::move(made_);
}

Region& Task::next_region() {
  require(arrays_taken_ < command_.arrays.size(), "a task has too few arrays");
  return regions_[command_.arrays[arrays_taken_++]];
}

double Task::number() {
  require(numbers_taken_ < command_.numbers.size(), "a task has too few numbers");
  return command_.numbers[numbers_taken_++];
}

std::size_t Task::count(std::size_t most) {
  const double value = number();
  require(value >= 0 && value <= static_cast<double>(most) && value == std::floor(value),
          "a task's count is out of range");
  return static_cast<std::size_t>(value);
}

std::string_view Task::text() {
  const std::span<const char> bytes = read<char>();
  return {bytes.data(), bytes.size()};
}

Texts Task::texts() {
  const std::string_view bytes = text();
  const std::span<const std::uint32_t> bounds = read<std::uint32_t>();
  const std::size_t step = count();
  return {bytes, bounds, step, count()};
}

void Task::for_each(std::size_t count, const std::function<void(std::size_t)>& work) const {
  for_each_task(count, thread_limit(), [&](std::size_t i) {
    if (!cancelled_) work(i);
  });
}

std::size_t weight_of(const TaskCommand& command, std::span<const Region> regions) {
  std::size_t bytes = command.holder ? command.holder->weight.load() : 0;
  for (const std::size_t array : command.arrays) bytes += regions[array].bytes;
  return bytes;
}

}  // namespace safe_sycl::host
