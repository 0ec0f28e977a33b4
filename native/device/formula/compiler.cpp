#include "compiler.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>
#include <unordered_map>
#include <utility>

namespace safe_sycl::device {
namespace {

// The kernel that has gone unused for longest makes room for one more than this.
constexpr std::size_t most_kernels = 256;
// The driver's time grows faster than the text, and a kernel has room for 4 KiB of arguments.
constexpr std::size_t most_steps = 256;
constexpr std::size_t most_words = 448;

// All that the kernel's text depends on. Literals and addresses are words, and so are left out.
std::string shape_of(const DeviceInfo& device, const StepList& list) {
  std::string shape = device.id;
  for (const auto& [step, words, operands] : list) {
    const std::array<std::uint64_t, 6> parts{static_cast<std::uint64_t>(step.function),
                                             step.shape,
                                             words,
                                             operands[0],
                                             operands[1],
                                             operands[2]};
    shape.append(reinterpret_cast<const char*>(parts.data()), sizeof parts);
  }
  return shape;
}

class Compiler {
 public:
  Compiled find(const OpenDevice& device, const std::shared_ptr<const Kernel>& pass,
                const StepList& list) {
    std::string shape = shape_of(device.info, list);
    const std::lock_guard lock(mutex_);
    try {
      if (counts_.asked == 0) std::thread([this] { serve(); }).detach();
    } catch (const std::system_error& error) {
      return {nullptr, std::string("no thread could be started to compile it: ") + error.what()};
    }
    const auto [entry, is_new] = entries_.try_emplace(shape);
    entry->second.last_use = ++uses_;
    if (!is_new) return entry->second.compiled;
    ++counts_.asked;
    requests_.push_back({std::move(shape), device.stream, pass, list});
    if (entries_.size() > most_kernels) drop_oldest();
    return {};
  }

  void release() {
    const std::lock_guard lock(mutex_);
    if (std::exchange(released_, counts_.asked) != counts_.asked) changed_.notify_all();
  }

  void pause() {
    std::unique_lock lock(mutex_);
    released_ = 0;
    changed_.wait(lock, [&] { return !busy_; });
  }

  Compilations counts() {
    const std::lock_guard lock(mutex_);
    return counts_;
  }

  // Never destroyed, because its kernels would be unloaded after the driver has gone.
  static Compiler& instance() {
    static auto* const only = new Compiler;
    return *only;
  }

 private:
  struct Entry {
    Compiled compiled;
    std::uint64_t last_use = 0;
  };
  struct Request {
    std::string shape;
    std::shared_ptr<Stream> stream;
    std::shared_ptr<const Kernel> pass;
    StepList list;
  };

  void drop_oldest() {
    const auto oldest =
        std::ranges::min_element(entries_, {}, [](const auto& x) { return x.second.last_use; });
    counts_.done +=
        std::erase_if(requests_, [&](const Request& x) { return x.shape == oldest->first; });
    entries_.erase(oldest);
  }

  static Compiled compile(Request request) {
    try {
      auto kernel = std::make_shared<Kernel>(*request.pass);
      kernel->loaded = request.stream->load(
          *kernel, [&](const std::string& source) { return pasted_kernel(source, request.list); });
      return {kernel, {}};
    } catch (const std::exception& error) {
      return {nullptr, error.what()};
    }
  }

  [[noreturn]] void serve() {
    for (std::unique_lock lock(mutex_);; changed_.notify_all()) {
      changed_.wait(lock, [&] { return counts_.done < released_ && !requests_.empty(); });
      Request request = std::move(requests_.front());
      requests_.pop_front();
      const std::string shape = request.shape;
      busy_ = true;
      lock.unlock();
      Compiled compiled = compile(std::move(request));
      lock.lock();
      busy_ = false;
      ++counts_.done;
      if (const auto entry = entries_.find(shape); entry != entries_.end())
        entry->second.compiled = std::move(compiled);
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::unordered_map<std::string, Entry> entries_;
  std::deque<Request> requests_;
  Compilations counts_{};
  std::uint64_t released_ = 0;  // how many of those that were asked for may be begun
  std::uint64_t uses_ = 0;
  bool busy_ = false;
};

}  // namespace

Compiled compiled_kernel(const OpenDevice& device, const std::shared_ptr<const Kernel>& pass,
                         const StepList& list) {
  std::size_t words = 0;
  for (const ListedStep& step : list) words += step.words;
  if (list.size() > most_steps || words > most_words)
    return {nullptr, "the formula is too long to compile"};
  return Compiler::instance().find(device, pass, list);
}

StartsCompiling::~StartsCompiling() { Compiler::instance().release(); }

Compilations compilations() {
  Compiler::instance().release();
  return Compiler::instance().counts();
}

void pause_compiling() { Compiler::instance().pause(); }

}  // namespace safe_sycl::device
