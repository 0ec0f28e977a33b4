// Runs jobs one after another on a thread of its own, so that waiting for a device holds up neither
// the event loop nor Node's thread pool, and each job has the error record to itself. The thread
// starts with the first job.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "../platform/thread.hpp"
#include "job.hpp"

namespace safe_sycl {

class Queue {
 public:
  using Done = std::function<void(Ending)>;  // called on the queue's thread

  Queue();
  // Stops, and waits for the running job.
  ~Queue();
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  // None of the next five functions may be called after close().
  void attach(OpenDevice device);
  // Throws if none is attached.
  [[nodiscard]] const std::shared_ptr<const OpenDevice>& device() const;
  [[nodiscard]] Memory& host_memory() const { return *host_->memory; }
  // If no thread can be started, the job runs before this returns.
  void submit(std::uint64_t id, Job job, Done done);
  // Gives back what memory it can, after a block has been dropped.
  void tidy();

  // Lets the submitted jobs finish, then ends the thread. Does not wait.
  void close();
  // As close(), but drops the jobs that have not started, cancels the one that has, and does
  // not call its `done`.
  void stop();
  [[nodiscard]] bool has_ended() const { return ended_; }

  // True if the job was still waiting, and has been dropped.
  bool cancel(std::uint64_t id);
  // What the running job's kernel has recorded so far. With an id, only if it is that job.
  std::optional<device_error> peek_error(std::optional<std::uint64_t> id = {});

 private:
  struct Entry {
    std::uint64_t id;
    Job job;
    Done done;
  };

  bool start_thread();
  std::optional<Entry> next();
  void run(Entry entry);
  void serve();
  void end();

  std::shared_ptr<const OpenDevice> device_;
  std::shared_ptr<const OpenDevice> host_;
  std::weak_ptr<Memory> pool_in_use_;  // the device's pool, to empty when the queue falls idle
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Entry> waiting_;
  std::uint64_t running_ = 0;
  std::weak_ptr<Stream> running_on_;
  bool closed_ = false;
  std::mutex reporting_;  // guards `stopped_`, and is held while a job's `done` runs
  bool stopped_ = false;
  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> has_work_ = false;
  std::atomic<bool> ended_ = false;
  std::optional<platform::Thread> thread_;
};

}  // namespace safe_sycl
