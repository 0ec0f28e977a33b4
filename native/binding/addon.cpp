// The functions that lib/runtime/binding.ts declares. Queues, device arrays and kernels are numbers
// to JavaScript, and live in tables that belong to one load of the addon on one thread.
#include <napi.h>

#include <list>
#include <memory>
#include <optional>
#include <unordered_map>

#include "../runtime/devices.hpp"
#include "../runtime/queue.hpp"
#include "completions.hpp"
#include "convert.hpp"
#include "result_pool.hpp"
#include "values.hpp"

namespace safe_sycl::binding {
namespace {

using Info = const Napi::CallbackInfo&;

// Roughly what a queue's thread, context and compiled kernels take, for the collector.
constexpr std::size_t queue_bytes = std::size_t{32} << 20;

// Reading an argument can run a getter, which must not change the tables under the call reading it.
class OnlyCall {
 public:
  explicit OnlyCall(bool& in_call) : in_call_(in_call) {
    if (in_call) refuse("the binding was called while it was reading another call's arguments");
    in_call = true;
  }
  ~OnlyCall() { in_call_ = false; }
  OnlyCall(const OnlyCall&) = delete;
  OnlyCall& operator=(const OnlyCall&) = delete;

 private:
  bool& in_call_;
};

class Addon : public Napi::Addon<Addon> {
 public:
  Addon(Napi::Env /*env*/, Napi::Object exports) {
    DefineAddon(exports,
                {method<&Addon::start>("start"), method<&Addon::stop>("stop"),
                 method<&Addon::list_cuda>("cudaDevices"), method<&Addon::list_sycl>("syclDevices"),
                 method<&Addon::open_queue>("openQueue"), method<&Addon::close_queue>("closeQueue"),
                 method<&Addon::allocate>("allocate"), method<&Addon::release>("release"),
                 method<&Addon::define_kernel>("defineKernel"), method<&Addon::run>("run"),
                 method<&Addon::result_buffer>("resultBuffer")});
  }

 private:
  struct OpenQueue {
    std::unique_ptr<Queue> queue;
    Blocks blocks;
  };

  template <auto Method>
  Napi::Value guarded(Info info) {
    try {
      const OnlyCall only(in_call_);
      if constexpr (std::is_void_v<decltype((this->*Method)(info))>) {
        (this->*Method)(info);
        return info.Env().Undefined();
      } else {
        return (this->*Method)(info);
      }
    } catch (const Napi::Error&) {
      throw;
    } catch (const Fault& fault) {
      throw from_fault(info.Env(), fault);
    } catch (const std::exception& error) {
      throw from_fault(info.Env(), {Fault::Code::backend, error.what()});
    }
  }

  template <auto Method>
  static AddonProp method(const char* name) {
    return InstanceMethod<&Addon::guarded<Method>>(name);
  }

  Napi::Value new_id(Info info) {
    return Napi::Number::New(info.Env(), static_cast<double>(++last_id_));
  }

  // Lets the collector weigh a small object by the device memory behind it.
  static void account(Info info, std::size_t bytes, int sign) {
    Napi::MemoryManagement::AdjustExternalMemory(info.Env(),
                                                 sign * static_cast<std::int64_t>(bytes));
  }

  void require_running() const {
    if (!completions_) refuse("the binding is not started");
    if (stopped_)
      throw Fault(Fault::Code::backend, "no work can start, since the program is exiting");
  }

  void start(Info info) {
    if (completions_) refuse("the binding is already started");
    completions_.emplace(info[0].As<Napi::Function>());
    // Hooks run last first, so the threads have ended before the channel that they call is closed.
    info.Env().AddCleanupHook([this] { end_queues(); });
  }

  void stop(Info /*info*/) { end_queues(); }

  // An exit handler may still dispose of things afterwards, which then does nothing.
  void end_queues() {
    stopped_ = true;
    queues_.clear();
    closing_.clear();
  }

  Napi::Value list_cuda(Info info) { return from_devices(info.Env(), cuda_devices()); }

  Napi::Value list_sycl(Info info) {
    return from_devices(info.Env(), sycl_devices(to_sycl_setup(info[0])));
  }

  Napi::Value open_queue(Info info) {
    require_running();
    auto queue = std::make_unique<Queue>(open_device(to_text(info[0]), false));
    const Napi::Value id = new_id(info);
    queues_[last_id_].queue = std::move(queue);
    account(info, queue_bytes, 1);
    return id;
  }

  void close_queue(Info info) {
    if (stopped_) return;
    auto node = queues_.extract(find(queues_, info[0], "queue"));
    auto& [queue, blocks] = node.mapped();
    for (const auto& [id, block] : blocks) account(info, block->capacity, -1);
    account(info, queue_bytes, -1);
    blocks.clear();
    queue->close();
    closing_.remove_if([](const auto& earlier) { return earlier->has_ended(); });
    closing_.push_back(std::move(queue));
  }

  Napi::Value allocate(Info info) {
    require_running();
    auto& [queue, blocks] = find(queues_, info[0], "queue")->second;
    const auto block = queue->allocate(to_count(info[1]));
    const Napi::Value id = new_id(info);
    blocks[last_id_] = block;
    account(info, block->capacity, 1);
    return id;
  }

  void release(Info info) {
    if (stopped_) return;
    auto& [queue, blocks] = find(queues_, info[0], "queue")->second;
    const auto block = find(blocks, info[1], "device array");
    account(info, block->second->capacity, -1);
    blocks.erase(block);
    // The queue's thread gives memory back after a job, so an idle one needs a job.
    queue->submit({}, nullptr);
  }

  Napi::Value result_buffer(Info info) { return pooled_buffer(info.Env(), to_count(info[0])); }

  Napi::Value define_kernel(Info info) {
    auto kernel = std::make_shared<const Kernel>(to_kernel(info[0]));
    const Napi::Value id = new_id(info);
    kernels_[last_id_] = std::move(kernel);
    return id;
  }

  Napi::Value run(Info info) {
    require_running();
    auto& [queue, blocks] = find(queues_, info[0], "queue")->second;
    Job job = to_job(info[1], info[2], kernels_, blocks);
    const Napi::Value id = new_id(info);
    completions_->submit(info.Env(), *queue, std::move(job), static_cast<double>(last_id_));
    return id;
  }

  bool in_call_ = false;
  bool stopped_ = false;
  std::uint64_t last_id_ = 0;
  std::optional<Completions> completions_;
  Kernels kernels_;
  std::unordered_map<std::uint64_t, OpenQueue> queues_;
  std::list<std::unique_ptr<Queue>> closing_;
};

}  // namespace

NODE_API_NAMED_ADDON(safe_sycl, Addon)

}  // namespace safe_sycl::binding
