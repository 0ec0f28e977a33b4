// Runs jobs one after another on a thread of its own, so that waiting for a device holds up neither
// the event loop nor Node's thread pool, and each job has the error record to itself.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "devices.hpp"
#include "job.hpp"
#include "memory.hpp"

namespace safe_sycl {

class Queue {
 public:
  using Done = std::function<void(Verdict)>;  // called on the queue's thread

  explicit Queue(OpenDevice device);
  // Drops the jobs that have not started, and waits for the one that has.
  ~Queue();
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  // Neither may be called after close().
  std::shared_ptr<const Block> allocate(std::size_t bytes) { return memory_->allocate(bytes); }
  void submit(Job job, Done done);

  // Lets the submitted jobs finish, then ends the thread. Does not wait.
  void close();
  [[nodiscard]] bool has_ended() const { return ended_; }

 private:
  struct Entry {
    Job job;
    Done done;
  };

  std::optional<Entry> next();
  void serve();

  OpenDevice device_;
  std::shared_ptr<Memory> memory_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Entry> waiting_;
  bool closed_ = false;
  std::atomic<bool> has_work_ = false;
  std::atomic<bool> ended_ = false;
  std::thread thread_;
};

}  // namespace safe_sycl
