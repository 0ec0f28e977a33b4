#include "stream.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <utility>

#include "../../platform/huge_pages.hpp"
#include "compiled_kernel.hpp"

namespace safe_sycl {
namespace {

namespace abi = safe_numbers::abi;
using safe_numbers::detail::error_record;

// The system grants more memory than it has and kills the process later, so we keep count.
std::atomic<std::uint64_t> host_bytes_in_use{0};

class SyclStream final : public Stream {
 public:
  SyclStream(const sycl::device& device, DeviceInfo info, ContextPool* pool)
      : info_(std::move(info)),
        pool_(pool),
        context_(pool == nullptr ? std::make_unique<Context>(device) : nullptr) {}

  // Only a fault leaves it holding one of the pool's contexts.
  ~SyclStream() override {
    if (pool_ != nullptr && context_) pool_->write_off();
  }

  void* allocate(std::size_t bytes) override {
    if (!info_.shares_host_memory) return sycl::aligned_alloc_device(256, bytes, context_->queue);
    const bool fits = (host_bytes_in_use += bytes) <= info_.memory_bytes;
    void* const memory = fits ? std::aligned_alloc(256, bytes) : nullptr;
    if (memory == nullptr) {
      host_bytes_in_use -= bytes;
    } else {
      prefer_huge_pages(memory, bytes);
    }
    return memory;
  }

  void release(void* memory, std::size_t bytes) noexcept override {
    if (info_.shares_host_memory) {
      std::free(memory);
      host_bytes_in_use -= bytes;
      return;
    }
    try {
      sycl::free(memory, context_->queue);
    } catch (const sycl::exception&) {
      // Only a lost device refuses, and the next call reports that.
    }
  }

  void upload(void* device, const void* host, std::size_t bytes) override {
    copy(device, host, bytes);
  }

  void download(void* host, const void* device, std::size_t bytes) override {
    copy(host, device, bytes);
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes == 0) return;
    if (info_.shares_host_memory) {
      wait();
      std::memcpy(to, from, bytes);
    } else {
      busy_ = true;
      context_->queue.memcpy(to, from, bytes);
    }
  }

  void fill(void* device, std::uint8_t byte, std::size_t bytes) override {
    if (bytes == 0) return;
    if (info_.shares_host_memory) {
      wait();
      std::memset(device, byte, bytes);
    } else {
      busy_ = true;
      context_->queue.memset(device, byte, bytes);
    }
  }

  void launch(const Kernel& kernel, const Dispatch& dispatch) override {
    const abi::kernel_entry& entry = entry_of(kernel);

    abi::launch_request request{dispatch.words.data(), {}, {}, dispatch.local_bytes};
    std::ranges::copy(dispatch.range, request.global);
    std::ranges::copy(dispatch.group, request.group);
    if (kernel.form == Kernel::Form::range) {
      request.group[0] = group_size_for(dispatch.range[0], dispatch.group[0]);
      request.global[0] = round_up(dispatch.range[0], request.group[0]);
    }
    context_->cache_preferences.before_launch(context_->queue, kernel, dispatch.cache);
    busy_ = true;
    entry.launch(&context_->queue, request);
    set_unchecked(&entry);
  }

  void prepare(const Kernel& kernel) override {
    entry_of(kernel);
    if (context_->prepared.contains(kernel.symbol)) return;
    compiled_kernel(context_->queue, kernel.symbol);
    context_->prepared.insert(kernel.symbol);
  }

  void wait() override {
    if (std::exchange(busy_, false)) context_->queue.wait_and_throw();
  }

  std::optional<device_error> take_error() override {
    std::optional<device_error> error;
    if (unchecked_ != nullptr && read_key_and_report(*unchecked_) && record_.key != 0) {
      error = decode(record_);
      clear_record(*unchecked_);
    }
    wait();
    // Only now, so that after a fault above the next call still clears this record.
    set_unchecked(nullptr);
    if (pool_ != nullptr && context_) pool_->give_back(std::move(context_));
    return error;
  }

  std::optional<device_error> peek_error() override {
    const std::lock_guard lock(peeking_);
    if (unchecked_ == nullptr || context_->alarm.record == 0) return std::nullopt;
    error_record seen{};
    std::memcpy(&seen, reinterpret_cast<const void*>(context_->alarm.record), sizeof seen);
    return seen.key != 0 ? std::optional(decode(seen)) : std::nullopt;
  }

 private:
  const abi::kernel_entry& entry_of(const Kernel& kernel) {
    if (!context_) context_ = pool_->take(kernel);
    const abi::kernel_entry& entry = context_->entry_of(kernel);
    if (info_.shares_host_memory && !context_->wired.contains(entry.write_record)) {
      if (read_key_and_report(entry)) clear_record(entry);
      context_->wired.insert(entry.write_record);
    }
    return entry;
  }

  void clear_record(const abi::kernel_entry& entry) {
    record_ = {};
    if (info_.shares_host_memory) record_.alarm = &context_->alarm.raised;
    busy_ = true;
    entry.write_record(&context_->queue, &record_, sizeof record_);
    wait();
  }

  void set_unchecked(const abi::kernel_entry* entry) {
    const std::lock_guard lock(peeking_);
    unchecked_ = entry;
  }

  bool read_key_and_report(const abi::kernel_entry& entry) {
    busy_ = true;
    const bool exists =
        entry.read_record(&context_->queue, &record_, offsetof(error_record, gates));
    wait();
    return exists;
  }

  // A CPU pays for each work-group, so it gets the largest that still leave every core several.
  [[nodiscard]] std::uint64_t group_size_for(std::uint64_t count, std::uint64_t least) const {
    const std::uint64_t largest =
        std::min<std::uint64_t>(info_.max_group_size, info_.is_gpu ? 256 : 8192);
    const std::uint64_t share =
        std::max(divide_up(count, 4 * info_.compute_units), std::min(least, count));
    return std::min(round_up(share, 32), largest);
  }

  DeviceInfo info_;
  ContextPool* pool_;
  std::unique_ptr<Context> context_;  // one of a pool's is held from a launch until take_error()
  std::mutex peeking_;
  const abi::kernel_entry* unchecked_ = nullptr;
  bool busy_ = false;
  error_record record_{};
};

}  // namespace

std::unique_ptr<Stream> open_sycl_stream(const sycl::device& device, const DeviceInfo& info,
                                         ContextPool* pool) {
  return std::make_unique<SyclStream>(device, info, pool);
}

}  // namespace safe_sycl
