// Carries the endings of jobs from the queues' threads to one JavaScript callback. It keeps the
// event loop alive exactly while an ending is owed.
#pragma once

#include <napi.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "../runtime/queue.hpp"
#include "host_memory.hpp"

namespace safe_sycl::binding {

class Completions {
 public:
  // `holds` says whether jobs share ownership of JavaScript's memory. If not, they work on copies.
  Completions(Napi::Function callback, bool holds);

  [[nodiscard]] bool holds() const { return holds_; }

  // The queue must be destroyed before the environment's clean-up closes the callback. A job waits
  // for begin() if it is `deferred`, or works on copies.
  void submit(Napi::Env env, Queue& queue, std::uint64_t id, Job job, std::span<const View> views,
              bool deferred);
  // Runs `task` on the queue's thread. Its end is reported as a job's would be.
  void submit(Napi::Env env, Queue& queue, std::uint64_t id, std::function<void()> task);
  // Throws unless that job is waiting for begin().
  Job& waiting_job(const Queue& queue, std::uint64_t id);
  void begin(Queue& queue, std::uint64_t id);
  // As Queue::cancel.
  bool cancel(Napi::Env env, Queue& queue, std::uint64_t id);
  // Stops waiting for a job that is running. Its ending is ignored, if it ever comes.
  void abandon(Napi::Env env, std::uint64_t id);
  // Lets go of every array, once the queues are gone.
  void forget() { deferred_.clear(); }

 private:
  struct Message {
    std::uint64_t id;
    Ending ending;
  };

  struct Deferred {
    const Queue* queue;
    Copies copies;           // empty if jobs hold their memory
    std::optional<Job> job;  // until it is begun
  };

  static void deliver(Napi::Env env, Napi::Function callback, Completions* self, Message* data);
  [[nodiscard]] Queue::Done reporter(std::uint64_t id) const;
  void settle(Napi::Env env, std::uint64_t id);

  using Callback = Napi::TypedThreadSafeFunction<Completions, Message, deliver>;
  Callback callback_;
  bool holds_;
  std::size_t owed_ = 0;
  std::unordered_map<std::uint64_t, Deferred> deferred_;
  std::unordered_set<std::uint64_t> abandoned_;
};

}  // namespace safe_sycl::binding
