// The floor under a small call. Prints two medians in milliseconds: a bare SYCL launch and wait on
// the CPU device, and a round trip to another thread.
#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <sycl/sycl.hpp>
#include <thread>
#include <vector>

namespace {

template <class Work>
double median_of(Work work) {
  std::vector<double> times(4000);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    time =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double launch_and_wait() {
  constexpr int count = 1000;
  sycl::queue queue{sycl::cpu_selector_v, sycl::property::queue::in_order{}};
  int* const data = sycl::malloc_host<int>(3 * count, queue);
  std::fill_n(data, 3 * count, 1);
  const double time = median_of([&] {
    queue
        .parallel_for(count,
                      [=](sycl::id<1> i) { data[2 * count + i] = data[i] + data[count + i]; })
        .wait();
  });
  sycl::free(data, queue);
  return time;
}

double round_trip() {
  enum class Turn { mine, theirs, done } turn = Turn::mine;
  std::mutex mutex;
  std::condition_variable changed;
  const auto hand_over = [&](Turn to) {
    std::unique_lock lock(mutex);
    turn = to;
    changed.notify_one();
    changed.wait(lock, [&] { return turn != Turn::theirs; });
  };
  std::thread other([&] {
    std::unique_lock lock(mutex);
    while (changed.wait(lock, [&] { return turn != Turn::mine; }), turn != Turn::done) {
      turn = Turn::mine;
      changed.notify_one();
    }
  });
  const double time = median_of([&] { hand_over(Turn::theirs); });
  hand_over(Turn::done);
  other.join();
  return time;
}

}  // namespace

int main() { std::printf("[%f, %f]\n", launch_and_wait(), round_trip()); }
