// Work on text, as a command of a job. It always runs on the host, whatever the queue's device.
// A task is a function with a name (tasks.cpp), which takes its arguments from a Task in the order
// in which lib/runtime/task.ts was given them.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "../../backends/region.hpp"
#include "../system/pages.hpp"
#include "texts.hpp"

namespace safe_sycl::host {

// Native memory that lasts from one task to the next.
class TaskState {
 public:
  TaskState() = default;
  virtual ~TaskState() = default;
  TaskState(const TaskState&) = delete;
  TaskState& operator=(const TaskState&) = delete;

  // Roughly how many bytes a task might have to pass over, besides its own arrays.
  [[nodiscard]] virtual std::size_t weight() const { return 0; }
};

// What JavaScript knows by number. It is empty until a task first asks for its state.
struct StateHolder {
  std::mutex in_use;
  std::unique_ptr<TaskState> state;
  std::atomic<std::size_t> weight{0};  // of the state, when the last task left it
};

class Task;

struct TaskCommand {
  void (*function)(Task&);
  std::vector<std::size_t> arrays;  // indexes into the job's regions, all on the host
  std::vector<double> numbers;
  std::shared_ptr<StateHolder> holder;
};

class Task {
 public:
  Task(const TaskCommand& command, std::span<Region> regions, const std::atomic<bool>& cancelled)
      : command_(command), regions_(regions), cancelled_(cancelled) {}

  // Gives what the task has made.
  std::vector<Pages> run();

  // Refuses a call that lib/ would never make.
  static void require(bool holds, const char* problem) {
    if (!holds) throw Fault(Fault::Code::argument, problem);
  }

  template <class T>
  std::span<const T> read() {
    return elements_of<const T>(next_region());
  }

  template <class T>
  std::span<T> write() {
    const Region& region = next_region();
    require(region.written, "a task's output must be written");
    return elements_of<T>(region);
  }

  // New memory, in place of an array whose length JavaScript could not know when it made the job.
  // A later program of the job that has that array as a table reads all of this instead.
  template <class T>
  std::span<T> provide(std::size_t length) {
    Region& region = next_region();
    const std::size_t bytes = length * sizeof(T);
    region = {.block = {}, .host = shared_pages(bytes), .bytes = bytes, .read = true};
    region.provided = true;
    return elements_of<T>(region);
  }

  double number();
  // A whole number from 0 to `most`.
  std::size_t count(std::size_t most = std::size_t{1} << 53);
  std::string_view text();
  Texts texts();

  template <class State>
  State& state() {
    require(command_.holder != nullptr, "the task needs a state");
    std::unique_ptr<TaskState>& held = command_.holder->state;
    if (!held) held = std::make_unique<State>();
    auto* const found = dynamic_cast<State*>(held.get());
    require(found != nullptr, "the state is that of another kind of task");
    return *found;
  }

  [[nodiscard]] bool is_cancelled() const { return cancelled_; }

  // Calls work(0) to work(count - 1) on the host's threads, or only some of them once cancelled.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& work) const;

  // Each becomes an ArrayBuffer in JavaScript.
  void give(Pages pages) { made_.push_back(std::move(pages)); }

  template <class T>
  void give(std::span<T> elements) {
    Pages pages(elements.size_bytes());
    if (!elements.empty()) std::memcpy(pages.data(), elements.data(), elements.size_bytes());
    give(std::move(pages));
  }

 private:
  Region& next_region();

  template <class T>
  static std::span<T> elements_of(const Region& region) {
    std::byte* const start = region.host.get();
    require(reinterpret_cast<std::uintptr_t>(start) % alignof(T) == 0,
            "a task's array is not aligned");
    return {reinterpret_cast<T*>(start), region.bytes / sizeof(T)};
  }

  const TaskCommand& command_;
  std::span<Region> regions_;
  const std::atomic<bool>& cancelled_;
  std::size_t arrays_taken_ = 0;
  std::size_t numbers_taken_ = 0;
  std::vector<Pages> made_;
};

// The function that has that name in tasks.cpp. Throws if there is none.
auto task_named(std::string_view name) -> void (*)(Task&);

// The bytes that the task might pass over.
std::size_t weight_of(const TaskCommand& command, std::span<const Region> regions);

}  // namespace safe_sycl::host
