#include "threads.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <list>
#include <mutex>
#include <system_error>

#include "../../platform/thread.hpp"

namespace safe_sycl::host {
namespace {

std::atomic<std::size_t> limit{1};

struct Offer {
  const std::function<void(std::size_t)>& work;
  std::size_t most;
  std::size_t joined = 1;
  std::size_t helping = 0;
  std::exception_ptr error{};
};

class Helpers {
 public:
  void share(Offer& offer) {
    std::unique_lock lock(mutex_);
    start_threads(offer.most - 1);
    offers_.push_back(&offer);
    lock.unlock();
    for (std::size_t i = 1; i < offer.most; ++i) offered_.notify_one();
    take_part(offer, 0, lock);
    offers_.remove(&offer);
    left_.wait(lock, [&] { return offer.helping == 0; });
  }

 private:
  void start_threads(std::size_t wanted) {
    try {
      for (; threads_ < wanted; ++threads_) platform::Thread([this] { serve(); }).detach();
    } catch (const std::system_error&) {
      // This job runs on the threads that exist, and the next job tries again to start more.
      return;
    }
  }

  // Runs the work with `lock` released, as it is on entry, and returns with it held.
  static void take_part(Offer& offer, std::size_t thread, std::unique_lock<std::mutex>& lock) {
    std::exception_ptr error;
    try {
      offer.work(thread);
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    if (!offer.error) offer.error = error;
  }

  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      offered_.wait(lock, [&] { return !offers_.empty(); });
      Offer& offer = *offers_.front();
      const std::size_t thread = offer.joined++;
      ++offer.helping;
      // The offer goes to the back of the line, so that several jobs share the helpers evenly.
      offers_.pop_front();
      if (offer.joined < offer.most) offers_.push_back(&offer);
      lock.unlock();
      take_part(offer, thread, lock);
      if (--offer.helping == 0) left_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable left_;
  std::list<Offer*> offers_;
  std::size_t threads_ = 0;
};

}  // namespace

void limit_threads(std::size_t count) { limit = std::max<std::size_t>(count, 1); }

std::size_t thread_limit() { return limit; }

void share_work(std::size_t most, const std::function<void(std::size_t)>& work) {
  if (most <= 1) return work(0);
  // Never destroyed, since its threads wait on it until the process ends.
  static auto* const helpers = new Helpers;
  Offer offer{work, most};
  helpers->share(offer);
  if (offer.error) std::rethrow_exception(offer.error);
}

void for_each_task(std::size_t count, std::size_t threads,
                   const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next{0};
  share_work(std::min(count, threads), [&](std::size_t /*thread*/) {
    for (std::size_t i = next++; i < count; i = next++) task(i);
  });
}

}  // namespace safe_sycl::host
