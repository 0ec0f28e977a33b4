#include "queue.hpp"

#include <chrono>
#include <system_error>
#include <thread>
#include <utility>

#include "../host/device.hpp"

namespace safe_sycl {
namespace {

// A queue that has had no work for this long gives its pool back to the device.
constexpr std::chrono::seconds idle_after{2};

}  // namespace

Queue::Queue() : host_(std::make_shared<const OpenDevice>(host::open_device())) {}

Queue::~Queue() {
  stop();
  if (thread_) thread_->join();
}

void Queue::attach(OpenDevice device) {
  if (device_) throw Fault(Fault::Code::argument, "a queue can have only one device");
  device_ = std::make_shared<const OpenDevice>(std::move(device));
}

const std::shared_ptr<const OpenDevice>& Queue::device() const {
  if (!device_) throw Fault(Fault::Code::argument, "the queue has no device but the host");
  return device_;
}

bool Queue::start_thread() {
  try {
    if (!thread_) thread_.emplace([this] { serve(); });
    return true;
  } catch (const std::system_error&) {
    return false;
  }
}

void Queue::submit(std::uint64_t id, Job job, Done done) {
  if (!start_thread()) return run({id, std::move(job), std::move(done)});
  {
    const std::lock_guard lock(mutex_);
    waiting_.push_back({id, std::move(job), std::move(done)});
    has_work_ = true;
  }
  changed_.notify_one();
}

void Queue::tidy() {
  host_->memory->trim();
  // Freeing a device's memory can wait for the whole device, so the queue's thread does it.
  if (device_) submit(0, {device_, {}, {}}, nullptr);
}

void Queue::close() {
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
  }
  changed_.notify_one();
  if (!thread_) end();
}

void Queue::stop() {
  {
    const std::lock_guard lock(mutex_);
    waiting_.clear();
    cancelled_ = true;
  }
  {
    const std::lock_guard lock(reporting_);
    stopped_ = true;
  }
  close();
}

std::optional<device_error> Queue::peek_error(std::optional<std::uint64_t> id) {
  std::unique_lock lock(mutex_);
  const auto stream = id.value_or(running_) == running_ ? running_on_.lock() : nullptr;
  lock.unlock();
  return stream ? stream->peek_error() : std::nullopt;
}

bool Queue::cancel(std::uint64_t id) {
  const std::lock_guard lock(mutex_);
  if (running_ == id) cancelled_ = true;
  return std::erase_if(waiting_, [id](const Entry& entry) { return entry.id == id; }) != 0;
}

std::optional<Queue::Entry> Queue::next() {
  // Spins briefly before sleeping, because a caller who awaits one call after another submits the
  // next sooner than a sleeping thread could wake.
  const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds(150);
  while (!has_work_ && std::chrono::steady_clock::now() < patience) std::this_thread::yield();

  std::unique_lock lock(mutex_);
  const auto is_wanted = [&] { return closed_ || !waiting_.empty(); };
  if (const auto pool = std::exchange(pool_in_use_, {}).lock();
      pool && !changed_.wait_for(lock, idle_after, is_wanted)) {
    lock.unlock();
    pool->empty();
    lock.lock();
  } else {
    pool_in_use_ = pool;
  }
  changed_.wait(lock, is_wanted);
  if (waiting_.empty()) return std::nullopt;
  Entry entry = std::move(waiting_.front());
  waiting_.pop_front();
  has_work_ = !waiting_.empty();
  running_ = entry.id;
  running_on_ = (entry.job.device ? entry.job.device : host_)->stream;
  cancelled_ = false;
  return entry;
}

void Queue::run(Entry entry) {
  entry.job.host = host_;
  Ending ending = run_job(entry.job, cancelled_);
  const std::shared_ptr<const OpenDevice> device = std::move(entry.job.device);
  // The caller may count on the job's memory being free once it hears of the end.
  entry.job = {};
  if (const std::lock_guard lock(reporting_); entry.done && !stopped_)
    entry.done(std::move(ending));
  host_->memory->trim();
  if (!device) return;
  device->memory->trim();
  pool_in_use_ = device->memory;
}

void Queue::serve() {
  while (auto entry = next()) run(std::move(*entry));
  // Giving a device back can be slow, so it happens here rather than in the destructor.
  end();
}

void Queue::end() {
  device_.reset();
  host_.reset();
  ended_ = true;
}

}  // namespace safe_sycl
