// SYCL compiles a kernel once for each context, and a context has one copy of each error record. So
// a context serves one launch at a time, and where memory belongs to no context, queues take turns.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <sycl/sycl.hpp>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "../backend.hpp"
#include "cache_preferences.hpp"

namespace safe_sycl {

struct Context {
  explicit Context(const sycl::device& device);

  // Loads the kernel's pack if need be.
  const safe_numbers::abi::kernel_entry& entry_of(const Kernel& kernel);

  sycl::queue queue;
  std::unordered_map<std::string, const safe_numbers::abi::kernel_entry*> entries;  // by symbol
  std::unordered_set<std::string> prepared;
  // Where a kernel can reach the host's memory, each record points to the alarm. The set holds the
  // write_record of each that has been seen to.
  volatile safe_numbers::detail::located_alarm alarm{};
  std::unordered_set<decltype(safe_numbers::abi::kernel_entry::write_record)> wired;
  CachePreferences cache_preferences;
};

// The contexts of one device. Any thread may call it.
class ContextPool {
 public:
  // No more launches than `cores` gain from running at once.
  ContextPool(sycl::device device, std::size_t cores) : device_(std::move(device)), cores_(cores) {}

  // Lends an idle context, by choice one that has compiled the kernel. It may wait for a launch.
  std::unique_ptr<Context> take(const Kernel& kernel);
  // Its queue must be idle, and its error records clear.
  void give_back(std::unique_ptr<Context> context);
  // For one that will not be given back.
  void write_off();

 private:
  using Clock = std::chrono::steady_clock;

  sycl::device device_;
  std::size_t cores_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Context>> idle_;
  std::size_t taken_ = 0;
  Clock::time_point last_taken_;
};

}  // namespace safe_sycl
