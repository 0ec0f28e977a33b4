#include "stream.hpp"

#include <cstddef>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

#include "driver.hpp"
#include "function.hpp"
#include "transfers.hpp"

namespace safe_sycl::cuda {
namespace {

using safe_numbers::detail::error_record;

Owned make_record(Handle context) {
  void* record = nullptr;
  require(driver().cuMemAlloc(&record, sizeof(error_record)), "allocating the error record");
  return {record, {context, driver().cuMemFree}};
}

// A kernel that every stream of the card may launch.
struct SharedFunction {
  std::mutex in_use;
  Function function;
};

class CudaStream final : public Stream {
 public:
  // The context must be current.
  CudaStream(std::shared_ptr<void> context, const DeviceInfo& device)
      : context_(std::move(context)),
        local_bytes_(device.local_memory_bytes),
        multiprocessors_(device.compute_units),
        stream_(make_stream(context_.get())),
        record_(make_record(context_.get())),
        alarm_(make_pinned(context_.get(), sizeof(std::uint32_t))),
        transfers_(context_.get(), stream_.get()) {}

  void* allocate(std::size_t bytes) override {
    const Current current(context_.get());
    void* memory = nullptr;
    const Result result = driver().cuMemAlloc(&memory, bytes);
    if (result == out_of_memory) return nullptr;
    require(result, "allocating");
    return memory;
  }

  void release(void* memory, std::size_t /*bytes*/) noexcept override {
    Destroy{context_.get(), driver().cuMemFree}(memory);
  }

  void upload(void* device, const void* host, std::size_t bytes) override {
    const Current current = begin_work();
    transfers_.upload(device, host, bytes);
  }

  void download(void* host, const void* device, std::size_t bytes) override {
    const Current current = begin_work();
    transfers_.download(host, device, bytes);
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    const Current current = begin_work();
    if (bytes != 0) require(driver().cuMemcpyDtoDAsync(to, from, bytes, stream_.get()), "copying");
  }

  void fill(void* device, std::uint8_t byte, std::size_t bytes) override {
    const Current current = begin_work();
    if (bytes != 0)
      require(driver().cuMemsetD8Async(device, byte, bytes, stream_.get()), "filling");
  }

  void launch(const Kernel& kernel, const Dispatch& dispatch) override {
    if (!record_is_sound_) clear_record();
    const Current current = begin_work();
    if (auto* const shared = static_cast<SharedFunction*>(kernel.loaded.get())) {
      const std::lock_guard lock(shared->in_use);
      return shared->function.launch(kernel, dispatch, stream_.get(), multiprocessors_);
    }
    Function& function = function_for(kernel);
    // A work-item that left early could keep its group waiting at a barrier or a shuffle.
    const bool trap = dispatch.trap && kernel.form != Kernel::Form::nd_range;
    if (trap != trap_) {
      fill(static_cast<char*>(record_.get()) + offsetof(error_record, trap), trap ? 1 : 0, 1);
      trap_ = trap;
    }
    function.launch(kernel, dispatch, stream_.get(), multiprocessors_);
  }

  void wait() override {
    if (!std::exchange(busy_, false)) return;
    const Current current(context_.get());
    transfers_.wait();
  }

  std::optional<device_error> take_error() override {
    const bool was_sound = std::exchange(record_is_sound_, false);
    wait();
    if (!was_sound) return std::nullopt;
    if (alarm() == 0) {
      record_is_sound_ = true;
      return std::nullopt;
    }
    download(&copy_, record_.get(), sizeof copy_);
    clear_record();
    return decode(copy_);
  }

  void prepare(const Kernel& kernel) override {
    if (!record_is_sound_) clear_record();
    const Current current = begin_work();
    function_for(kernel);
  }

  std::shared_ptr<void> load(const Kernel& kernel, const Rewrite& rewrite) override {
    const Current current(context_.get());
    return std::shared_ptr<SharedFunction>(
        new SharedFunction{{}, Function(kernel, context_.get(), local_bytes_, rewrite)});
  }

  // Into ordinary memory, since pinning some would wait for the kernel.
  std::optional<device_error> peek_error() override {
    if (alarm() == 0) return std::nullopt;
    const Current current(context_.get());
    const Owned beside = make_stream(context_.get());
    error_record seen{};
    require(driver().cuMemcpyDtoHAsync(&seen, record_.get(), sizeof seen, beside.get()),
            "downloading");
    require(driver().cuStreamSynchronize(beside.get()), "downloading");
    return seen.key != 0 ? std::optional(decode(seen)) : std::nullopt;
  }

 private:
  Current begin_work() {
    busy_ = true;
    return Current(context_.get());
  }

  // A failing kernel writes this pinned word across the bus, which spares every other a copy back.
  volatile std::uint32_t& alarm() { return *static_cast<std::uint32_t*>(alarm_.get()); }

  void clear_record() {
    error_record clear{};
    clear.alarm = &alarm();
    upload(record_.get(), &clear, sizeof clear);
    wait();
    alarm() = 0;
    trap_ = false;
    record_is_sound_ = true;
  }

  Function& function_for(const Kernel& kernel) {
    const auto known = functions_.find(kernel.symbol);
    if (known != functions_.end()) return known->second;
    Function function(kernel, context_.get(), local_bytes_);
    if (void* const pointer = function.record_pointer()) {
      const void* const record = record_.get();
      transfers_.upload(pointer, static_cast<const void*>(&record), sizeof record);
    }
    return functions_.emplace(kernel.symbol, std::move(function)).first->second;
  }

  std::shared_ptr<void> context_;
  std::uint64_t local_bytes_;
  std::uint64_t multiprocessors_;
  Owned stream_;
  Owned record_;
  Owned alarm_;
  Transfers transfers_;
  std::unordered_map<std::string, Function> functions_;
  error_record copy_{};
  // False while a fault may have left an old error there, which would hide or pass for a new one.
  bool record_is_sound_ = false;
  bool trap_ = false;
  bool busy_ = false;
};

}  // namespace

std::unique_ptr<Stream> open_stream(const DeviceInfo& device, std::shared_ptr<void> context) {
  const Current current(context.get());
  return std::make_unique<CudaStream>(std::move(context), device);
}

}  // namespace safe_sycl::cuda
