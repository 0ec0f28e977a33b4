#include "shutdown.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "../platform/system.hpp"

namespace safe_sycl {
namespace {

constexpr std::chrono::seconds patience{2};

// Whether shut_down may stop waiting for a job that still runs. A worker avoids that, because its
// end frees other addons' buffers even while a job uses them. It becomes true once the process is
// exiting or one job has been left, since any other job may be stuck behind an endless kernel.
std::atomic<bool> may_leave_jobs{false};

bool has_failed(const std::unique_ptr<Queue>& queue) {
  try {
    return queue->peek_error().has_value();
  } catch (const std::exception&) {
    // The device has a fault, which ends the job.
    return false;
  }
}

// A driver's exit handlers would wait for the kernel, or unload its code from under it. Handlers
// run last first, so this one ends the process before theirs.
void exit_if_running(int status, void* queue) {
  if (static_cast<const Queue*>(queue)->has_ended()) return;
  std::fflush(nullptr);
  std::_Exit(status);
}

}  // namespace

void shut_down(std::list<std::unique_ptr<Queue>> queues) {
  if (platform::is_main_thread()) may_leave_jobs = true;
  for (const auto& queue : queues) queue->stop();

  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (;;) {
    queues.remove_if([](const auto& queue) { return queue->has_ended(); });
    if (queues.empty()) return;
    const bool is_overdue = std::chrono::steady_clock::now() > deadline;
    if (is_overdue && (may_leave_jobs || std::ranges::any_of(queues, has_failed))) break;
    std::this_thread::sleep_for(std::chrono::microseconds(is_overdue ? 20'000 : 200));
  }
  may_leave_jobs = true;
  for (auto& queue : queues) platform::at_exit(exit_if_running, queue.release());
}

}  // namespace safe_sycl
