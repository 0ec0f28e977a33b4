#include "contexts.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <utility>

namespace safe_sycl {
namespace {

namespace abi = safe_numbers::abi;

// Launches that hold every context for this long may never end, so the next gets a new one.
constexpr std::chrono::seconds patience{1};

// A pack is never closed: the SYCL runtime keeps pointers into it.
const abi::kernel_entry* find_entry(const Kernel& kernel) {
  void* const library = dlopen(kernel.library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const find = library != nullptr ? dlsym(library, abi::find_kernel_symbol) : nullptr;
  if (find == nullptr) throw Fault(Fault::Code::pack, dlerror());
  const auto* const entry = reinterpret_cast<abi::find_kernel_function>(find)(kernel.name.c_str());
  if (entry == nullptr) {
    throw Fault(Fault::Code::pack, kernel.library + " has no kernel " + kernel.name);
  }
  return entry;
}

void rethrow_first(const sycl::exception_list& errors) {
  if (errors.size() != 0) std::rethrow_exception(*errors.begin());
}

}  // namespace

Context::Context(const sycl::device& device)
    : queue(sycl::context(device), device, rethrow_first, sycl::property::queue::in_order{}) {}

const abi::kernel_entry& Context::entry_of(const Kernel& kernel) {
  const auto known = entries.find(kernel.symbol);
  if (known != entries.end()) return *known->second;
  return *entries.emplace(kernel.symbol, find_entry(kernel)).first->second;
}

std::unique_ptr<Context> ContextPool::take(const Kernel& kernel) {
  std::unique_lock lock(mutex_);
  while (idle_.empty() && taken_ >= cores_ && Clock::now() < last_taken_ + patience) {
    returned_.wait_until(lock, last_taken_ + patience);
  }
  if (idle_.empty()) idle_.push_back(std::make_unique<Context>(device_));
  auto best = std::ranges::find_if(
      idle_, [&](const auto& context) { return context->entries.contains(kernel.symbol); });
  if (best == idle_.end()) --best;
  std::unique_ptr<Context> context = std::move(*best);
  idle_.erase(best);
  ++taken_;
  last_taken_ = Clock::now();
  return context;
}

void ContextPool::give_back(std::unique_ptr<Context> context) {
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(context));
  --taken_;
  returned_.notify_one();
}

void ContextPool::write_off() {
  const std::lock_guard lock(mutex_);
  --taken_;
  returned_.notify_one();
}

}  // namespace safe_sycl
