// The functions that lib/runtime/binding.ts declares. Queues, device arrays and kernels are numbers
// to JavaScript, and live in tables that belong to one load of the addon on one thread.
#include <napi.h>

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "../backends/devices.hpp"
#include "../device/execute.hpp"
#include "../device/formula/compiler.hpp"
#include "../device/keys/key_commands.hpp"
#include "../host/carry.hpp"
#include "../platform/system.hpp"
#include "../runtime/queue.hpp"
#include "../runtime/shutdown.hpp"
#include "completions.hpp"
#include "convert.hpp"
#include "external_memory.hpp"
#include "job_reader.hpp"
#include "result_pool.hpp"
#include "teardown_watch.hpp"
#include "values.hpp"

namespace safe_sycl::binding {
namespace {

using Info = const Napi::CallbackInfo&;

// The same values as RUN_ON in lib/runtime/binding.ts.
enum class Target : std::uint8_t { device, host, now };

// Roughly what a queue's thread, context and compiled kernels take. V8 is told of it, so that it
// collects forgotten queues sooner.
constexpr std::size_t queue_bytes = std::size_t{32} << 20;

// A view takes no memory of its own.
std::size_t weight_of(const Block& block) { return block.is_view ? 0 : block.capacity; }

// A queue gives the id 0 to the jobs that it makes for itself, so JavaScript may not use it.
std::uint64_t to_job_id(Napi::Value value) {
  const std::uint64_t id = to_count(value);
  if (id == 0) refuse("jobs are numbered from 1");
  return id;
}

// Reads a WarmUp of lib/runtime/binding.ts.
std::function<void()> to_warm_up(Napi::Value value) {
  if (value.IsObject()) {
    const SyclSetup setup = to_sycl_setup(value);
    set_environment(setup);
    return [setup] { sycl_devices(setup); };
  }
  const std::string name = to_text(value);
  if (name == "cuda") return cuda_devices;
  // The opened device is dropped at once, but its stream is kept for the next queue that asks.
  return [name] { open_device(name, false); };
}

// Refuses a call that is made during another. Reading an argument can run a getter, which could
// otherwise call the binding and change the tables that the outer call is using.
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
    platform::stay_loaded();
    DefineAddon(exports, {method<&Addon::start>("start"),
                          method<&Addon::stop>("stop"),
                          method<&Addon::list_cuda>("cudaDevices"),
                          method<&Addon::list_sycl>("syclDevices"),
                          method<&Addon::open_queue>("openQueue"),
                          method<&Addon::close_queue>("closeQueue"),
                          method<&Addon::allocate>("allocate"),
                          method<&Addon::release>("release"),
                          method<&Addon::view>("view"),
                          method<&Addon::define_kernel>("defineKernel"),
                          method<&Addon::run>("run"),
                          method<&Addon::result_buffer>("resultBuffer"),
                          method<&Addon::start_host>("hostDevice"),
                          method<&Addon::attach>("attach"),
                          method<&Addon::open_carry>("openCarry"),
                          method<&Addon::close_carry>("closeCarry"),
                          method<&Addon::open_state>("openState"),
                          method<&Addon::close_state>("closeState"),
                          method<&Addon::run_now>("runNow"),
                          method<&Addon::begin>("begin"),
                          method<&Addon::cancel>("cancel"),
                          method<&Addon::peek>("peek"),
                          method<&Addon::abandon>("abandon"),
                          method<&Addon::count_compilations>("compilations"),
                          method<&Addon::warm_up>("warmUp")});
  }

 private:
  struct OpenQueue {
    std::unique_ptr<Queue> queue;
    Table<const Block> blocks;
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
    } catch (const std::exception&) {
      throw from_fault(info.Env(), current_fault());
    }
  }

  template <auto Method>
  static AddonProp method(const char* name) {
    return InstanceMethod<&Addon::guarded<Method>>(name);
  }

  Napi::Value new_id(Info info) {
    return Napi::Number::New(info.Env(), static_cast<double>(++last_id_));
  }

  void account(Info info, std::size_t bytes, int sign) {
    external_.change(info.Env(), sign * static_cast<std::int64_t>(bytes));
  }

  void require_running() const {
    if (!completions_) refuse("the binding is not started");
    if (stopped_)
      throw Fault(Fault::Code::backend, "no work can start, since the program is exiting");
  }

  OpenQueue& queue_for(Info info) {
    require_running();
    return find(queues_, to_count(info[0]), "queue")->second;
  }

  Napi::Value start(Info info) {
    if (completions_) refuse("the binding is already started");
    if (!info[0].IsFunction()) refuse("expected a function");
    completions_.emplace(info[0].As<Napi::Function>(), !to_flag(info[1]) && can_hold_memory());
    // Hooks run last first, so the queues have stopped before the callback that they call is
    // closed.
    info.Env().AddCleanupHook([this] { end_queues(); });
    return Napi::Boolean::New(info.Env(), completions_->holds());
  }

  void stop(Info /*info*/) { end_queues(); }

  // An exit handler may still dispose of things afterwards, which then does nothing.
  void end_queues() {
    stopped_ = true;
    for (auto& [id, open] : queues_) closing_.push_back(std::move(open.queue));
    queues_.clear();
    shut_down(std::exchange(closing_, {}));
    device::pause_compiling();
    if (completions_) completions_->forget();
  }

  Napi::Value start_host(Info info) {
    return from_device(info.Env(), host::start_device(to_host_setup(info[0])));
  }

  Napi::Value list_cuda(Info info) { return from_devices(info.Env(), cuda_devices()); }

  Napi::Value list_sycl(Info info) {
    return from_devices(info.Env(), sycl_devices(to_sycl_setup(info[0])));
  }

  void warm_up(Info info) {
    Queue& queue = *queue_for(info).queue;
    const std::uint64_t id = to_job_id(info[1]);
    completions_->submit(info.Env(), queue, id, to_warm_up(info[2]));
  }

  Napi::Value count_compilations(Info info) {
    const auto [asked, done] = device::compilations();
    auto counts = Napi::Object::New(info.Env());
    counts.Set("asked", static_cast<double>(asked));
    counts.Set("done", static_cast<double>(done));
    return counts;
  }

  Napi::Value open_queue(Info info) {
    require_running();
    auto queue = std::make_unique<Queue>();
    const Napi::Value id = new_id(info);
    queues_[last_id_].queue = std::move(queue);
    account(info, queue_bytes, 1);
    external_.end_call();
    return id;
  }

  void attach(Info info) { queue_for(info).queue->attach(open_device(to_text(info[1]), false)); }

  void close_queue(Info info) {
    if (stopped_) return;
    auto node = queues_.extract(find(queues_, to_count(info[0]), "queue"));
    auto& [queue, blocks] = node.mapped();
    for (const auto& [id, block] : blocks) account(info, weight_of(*block), -1);
    account(info, queue_bytes, -1);
    blocks.clear();
    queue->close();
    closing_.remove_if([](const auto& earlier) { return earlier->has_ended(); });
    closing_.push_back(std::move(queue));
  }

  Napi::Value allocate(Info info) {
    auto& [queue, blocks] = queue_for(info);
    const bool on_device = to_enum(info[2], Target::host) == Target::device;
    Memory& memory = on_device ? *queue->device()->memory : queue->host_memory();
    const std::size_t bytes = to_count(info[1]);
    const bool later = on_device && to_flag(info[3]);
    return add_block(info, blocks, later ? memory.promise(bytes) : memory.allocate(bytes));
  }

  Napi::Value view(Info info) {
    auto& blocks = queue_for(info).blocks;
    const auto& whole = find(blocks, to_count(info[1]), "device array")->second;
    return add_block(info, blocks, view_of(whole, to_count(info[2]), to_count(info[3])));
  }

  Napi::Value add_block(Info info, Table<const Block>& blocks, std::shared_ptr<const Block> block) {
    const Napi::Value id = new_id(info);
    account(info, weight_of(*block), 1);
    blocks[last_id_] = std::move(block);
    return id;
  }

  void release(Info info) {
    if (stopped_) return;
    auto& [queue, blocks] = queue_for(info);
    const auto block = find(blocks, to_count(info[1]), "device array");
    account(info, weight_of(*block->second), -1);
    blocks.erase(block);
    queue->tidy();
  }

  Napi::Value open_carry(Info info) {
    const Napi::Value id = new_id(info);
    carries_[last_id_] = std::make_shared<host::Carry>();
    return id;
  }

  void close_carry(Info info) { carries_.erase(to_count(info[0])); }

  Napi::Value open_state(Info info) {
    const Napi::Value id = new_id(info);
    states_[last_id_] = std::make_shared<host::StateHolder>();
    return id;
  }

  void close_state(Info info) { states_.erase(to_count(info[0])); }

  Napi::Value result_buffer(Info info) {
    const std::size_t bytes = to_count(info[0]);
    const bool may_adopt = completions_ && completions_->holds();
    return may_adopt ? pooled_buffer(info.Env(), bytes) : info.Env().Undefined();
  }

  Napi::Value define_kernel(Info info) {
    auto kernel = std::make_shared<const Kernel>(to_kernel(info[0]));
    const Napi::Value id = new_id(info);
    kernels_[last_id_] = std::move(kernel);
    return id;
  }

  // Gives each command the built-in kernels that it needs. `define` is called once for each kernel
  // and back end, not once for each kernel, because it also checks the file that the back end
  // loads.
  void find_kernels(Job& job, Napi::Value define) {
    const DeviceInfo& info = job.device->info;
    const auto give = [&](auto& command, const std::vector<std::string>& names) {
      for (const std::string& name : names) {
        std::shared_ptr<const Kernel>& kernel = builtins_[info.backend + ' ' + name];
        if (!kernel) {
          if (!define.IsFunction()) refuse("expected a function");
          const auto text = Napi::String::New(define.Env(), name);
          kernel = std::make_shared<const Kernel>(to_kernel(define.As<Napi::Function>()({text})));
        }
        command.kernels[name] = kernel;
      }
    };
    for (Command& command : job.commands) {
      if (auto* sort = std::get_if<Sort>(&command)) give(*sort, device::kernels_for(*sort, info));
      if (auto* index = std::get_if<Index>(&command))
        give(*index, device::kernels_for(*index, info));
      auto* const execution = std::get_if<Execution>(&command);
      if (execution != nullptr && runs_on_device(job, *execution))
        give(*execution, device::kernels_for(*execution, job.regions, info));
    }
  }

  Napi::Value run(Info info) {
    external_.end_call();
    auto& [queue, blocks] = queue_for(info);
    const std::uint64_t id = to_job_id(info[1]);
    const Target target = to_enum(info[2], Target::now);
    Job job;
    const bool deferred = to_flag(info[7]);
    if (target == Target::device) job.device = queue->device();
    const std::vector<View> views =
        read_job(job, {kernels_, blocks, carries_, states_}, info[3], info[4], info[5]);
    if (job.device) find_kernels(job, info[6]);
    if (target == Target::now && !deferred && is_small(job)) {
      borrow_memory(job, views);
      return from_ending(info.Env(), run_job(job, false), completions_->holds());
    }
    if (completions_->holds() && !views.empty()) teardown_.renew(info.Env());
    completions_->submit(info.Env(), *queue, id, std::move(job), views, deferred);
    return info.Env().Undefined();
  }

  Napi::Value run_now(Info info) {
    if (!completions_) refuse("the binding is not started");
    Job job;
    borrow_memory(job, read_job(job, {kernels_, {}, {}, states_}, info[0], info[1], info[2]));
    return from_ending(info.Env(), run_job(job, false), completions_->holds());
  }

  void begin(Info info) {
    if (stopped_) return;
    Queue& queue = *queue_for(info).queue;
    const std::uint64_t id = to_job_id(info[1]);
    Job& job = completions_->waiting_job(queue, id);
    if (info[2].IsFunction() && !job.device) {
      job.device = queue.device();
      find_kernels(job, info[2]);
    }
    completions_->begin(queue, id);
  }

  Napi::Value cancel(Info info) {
    if (stopped_) return Napi::Boolean::New(info.Env(), false);
    Queue& queue = *queue_for(info).queue;
    return Napi::Boolean::New(info.Env(),
                              completions_->cancel(info.Env(), queue, to_job_id(info[1])));
  }

  Napi::Value peek(Info info) {
    Ending ending;
    ending.error = queue_for(info).queue->peek_error(to_job_id(info[1]));
    return ending.error ? from_ending(info.Env(), std::move(ending), false)
                        : info.Env().Undefined();
  }

  void abandon(Info info) {
    require_running();
    completions_->abandon(info.Env(), to_job_id(info[0]));
  }

  bool in_call_ = false;
  bool stopped_ = false;
  std::uint64_t last_id_ = 0;
  ExternalMemory external_;
  std::optional<Completions> completions_;
  Table<const Kernel> kernels_;
  Table<host::Carry> carries_;
  Table<host::StateHolder> states_;
  std::unordered_map<std::string, std::shared_ptr<const Kernel>> builtins_;
  std::unordered_map<std::uint64_t, OpenQueue> queues_;
  std::list<std::unique_ptr<Queue>> closing_;
  TeardownWatch teardown_{[this] { end_queues(); }};
};

}  // namespace

NODE_API_NAMED_ADDON(safe_sycl, Addon)

}  // namespace safe_sycl::binding
