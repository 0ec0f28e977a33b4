#include "queue.hpp"

#include <chrono>
#include <utility>

namespace safe_sycl {

Queue::Queue(OpenDevice device)
    : device_(std::move(device)),
      memory_(std::make_shared<Memory>(device_.stream, device_.info.memory_bytes)),
      thread_(&Queue::serve, this) {}

Queue::~Queue() {
  {
    const std::lock_guard lock(mutex_);
    waiting_.clear();
  }
  close();
  thread_.join();
}

void Queue::submit(Job job, Done done) {
  {
    const std::lock_guard lock(mutex_);
    waiting_.push_back({std::move(job), std::move(done)});
  }
  has_work_ = true;
  changed_.notify_one();
}

void Queue::close() {
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
  }
  changed_.notify_one();
}

std::optional<Queue::Entry> Queue::next() {
  // A caller who awaits one call after another is back sooner than a sleeping thread could wake.
  const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds(150);
  while (!has_work_ && std::chrono::steady_clock::now() < patience) std::this_thread::yield();

  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return closed_ || !waiting_.empty(); });
  if (waiting_.empty()) return std::nullopt;
  Entry entry = std::move(waiting_.front());
  waiting_.pop_front();
  has_work_ = !waiting_.empty();
  return entry;
}

void Queue::serve() {
  while (auto entry = next()) {
    Verdict verdict = run_job(entry->job, device_.info, *device_.stream, *memory_);
    // The caller may count on the job's memory being free once it hears of the end.
    entry->job = {};
    if (entry->done) entry->done(std::move(verdict));
    memory_->trim();
  }
  // Giving a device back can be slow, so it happens here rather than in the destructor.
  memory_.reset();
  device_.stream.reset();
  ended_ = true;
}

}  // namespace safe_sycl
