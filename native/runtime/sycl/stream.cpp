#include "stream.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <unordered_map>
#include <utility>

#include "../host/huge_pages.hpp"
#include "cache_preferences.hpp"

namespace safe_sycl {
namespace {

namespace abi = safe_numbers::abi;
using safe_numbers::detail::error_record;

// The system grants more memory than it has and kills the process later, so we keep count.
std::atomic<std::uint64_t> host_bytes_in_use{0};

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

class SyclStream final : public Stream {
 public:
  SyclStream(const sycl::device& device, DeviceInfo info)
      : info_(std::move(info)),
        queue_(sycl::context(device), device, rethrow_first, sycl::property::queue::in_order{}) {}

  void* allocate(std::size_t bytes) override {
    if (!info_.shares_host_memory) return sycl::aligned_alloc_device(256, bytes, queue_);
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
      sycl::free(memory, queue_);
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
      queue_.memcpy(to, from, bytes);
    }
  }

  void fill(void* device, std::uint8_t byte, std::size_t bytes) override {
    if (bytes == 0) return;
    if (info_.shares_host_memory) {
      wait();
      std::memset(device, byte, bytes);
    } else {
      busy_ = true;
      queue_.memset(device, byte, bytes);
    }
  }

  void launch(const Kernel& kernel, const Dispatch& dispatch) override {
    const abi::kernel_entry*& entry = entries_[kernel.symbol];
    if (entry == nullptr) entry = find_entry(kernel);

    abi::launch_request request{dispatch.words.data(), {}, {}, dispatch.local_bytes};
    std::ranges::copy(dispatch.range, request.global);
    std::ranges::copy(dispatch.group, request.group);
    if (kernel.form == Kernel::Form::range) {
      request.group[0] = group_size_for(dispatch.range[0], dispatch.group[0]);
      request.global[0] = round_up(dispatch.range[0], request.group[0]);
    }
    cache_preferences_.before_launch(queue_, kernel, dispatch.cache);
    busy_ = true;
    entry->launch(&queue_, request);
    unjudged_ = entry;
  }

  void wait() override {
    if (std::exchange(busy_, false)) queue_.wait_and_throw();
  }

  std::optional<device_error> take_error() override {
    std::optional<device_error> error;
    if (unjudged_ != nullptr && read_key_and_report() && record_.key != 0) {
      error = decode(record_);
      record_ = {};
      busy_ = true;
      unjudged_->write_record(&queue_, &record_, sizeof record_);
    }
    wait();
    // Only now, so that after a fault above the next call still clears this record.
    unjudged_ = nullptr;
    return error;
  }

 private:
  bool read_key_and_report() {
    busy_ = true;
    const bool exists = unjudged_->read_record(&queue_, &record_, offsetof(error_record, gates));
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
  sycl::queue queue_;
  std::unordered_map<std::string, const abi::kernel_entry*> entries_;
  CachePreferences cache_preferences_;
  const abi::kernel_entry* unjudged_ = nullptr;
  bool busy_ = false;
  error_record record_{};
};

}  // namespace

std::unique_ptr<Stream> open_sycl_stream(const sycl::device& device, const DeviceInfo& info) {
  return std::make_unique<SyclStream>(device, info);
}

}  // namespace safe_sycl
