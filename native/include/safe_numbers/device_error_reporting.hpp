// Raises on the host what a kernel recorded:
//
//   device_error_context errors{queue};
//   queue.parallel_for(count, [=](sycl::id<1> i) { total[i] = price[i] * quantity[i]; });
//   errors.synchronize();  // throws std::overflow_error for the lowest failing work-item
#pragma once

#include <safe_numbers/detail/check.hpp>
#include <safe_numbers/detail/config.hpp>

namespace safe_numbers {

// SYCL has no portable trap, so both modes defer the error to synchronize().
enum class device_exception_mode : unsigned { trapped, untrapped };

inline constexpr auto trapped = device_exception_mode::trapped;
inline constexpr auto untrapped = device_exception_mode::untrapped;

// A check of your own, raised like the library's. `message` must be a string literal.
SAFE_NUMBERS_INLINE constexpr void fail_if(bool failed, error_kind kind, const char* message,
                                           location where = {}) {
  detail::check(failed, where, [=] { return detail::failure{kind, message}; });
}

// In a kernel, whether this work-item has failed a check. A failed operation yields a value and the
// kernel runs on, so a loop that waits for a checked value to reach a limit must also ask this:
//
//   for (u8 k{0}; numeric_cast<u32>(k) < limit && !has_failed(); ++k)
//
// It may also be true once a lower work-item has failed, which cannot change the error that is
// reported. On the host, where a failure throws, it is false.
SAFE_NUMBERS_INLINE bool has_failed() {
#if defined(SAFE_NUMBERS_DETAIL_ON_DEVICE) && defined(SAFE_NUMBERS_DETAIL_HAS_ERROR_RECORD)
  const detail::position at = detail::item_position();
  const volatile std::uint64_t& key = detail::own_record().key;
  return key >= detail::tag_of(at.base + at.offset);
#else
  return false;
#endif
}

}  // namespace safe_numbers

#if defined(SAFE_NUMBERS_ENABLE_SYCL) && !defined(SAFE_NUMBERS_DETAIL_HAS_ERROR_RECORD)
#error \
    "Device error reporting needs the sycl_ext_oneapi_device_global extension (SYCL_EXT_ONEAPI_DEVICE_GLOBAL), which this SYCL implementation lacks"
#elif defined(SAFE_NUMBERS_ENABLE_SYCL)

#include <atomic>
#include <cstdio>
#include <exception>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

namespace safe_numbers {

class device_error_context {
 public:
  explicit device_error_context(sycl::queue queue) : queue_(std::move(queue)) { reset(); }
  device_error_context(sycl::queue queue, device_exception_mode /*advisory*/)
      : device_error_context(std::move(queue)) {}

  // A destructor cannot throw, so an error that nobody read goes to standard error.
  ~device_error_context() {
    try {
      synchronize();
    } catch (const std::exception& unread) {
      std::fprintf(stderr, "safe_numbers: unread device error: %s\n", unread.what());
    }
  }

  device_error_context(const device_error_context&) = delete;
  device_error_context& operator=(const device_error_context&) = delete;

  // Waits for the queue's kernels and forgets their errors.
  void reset() {
    queue_.wait();
    *record_ = {};
    queue_.copy(record_.get(), detail::device_record).wait();
  }

  void set_device_exception_method(device_exception_mode /*advisory*/) {}

  // Without waiting, puts the failures of the kernels submitted so far ahead of any later ones. A
  // work-item cannot tell which launch it belongs to, so only the host can draw this line.
  // A template, so that a program which never calls it does not carry its kernel.
  template <class = void>
  void checkpoint() {
    queue_.ext_oneapi_submit_barrier();
    queue_.single_task([] {
      std::uint64_t& key = detail::device_record.get().key;
      if (key != 0) key = sealed;
    });
    queue_.ext_oneapi_submit_barrier();
  }

  // Waits for the queue's kernels. If one failed, clears the record and throws what the host would.
  void synchronize() {
    queue_.wait_and_throw();
    queue_.copy(detail::device_record, record_.get()).wait();
    if (record_->key == 0) return;
    if (record_->key == sealed) record_->key = record_->report[0] & ~std::uint64_t{0xff};
    const detail::device_error error = detail::decode(*record_);
    reset();
    detail::throw_as(error.kind, "Device error on thread " + std::to_string(error.thread) + " at " +
                                     error.file + ':' + std::to_string(error.line) + ": " +
                                     error.message);
  }

 private:
  // No work-item's tag outranks this key. The true one is still in each word of the report.
  static constexpr std::uint64_t sealed = ~std::uint64_t{0};

  // A member, so that the claim is given up if the constructor throws after making it.
  class sole_context {
   public:
    sole_context() {
      if (alive.exchange(true)) {
        throw std::logic_error("Only one device_error_context may exist at a time");
      }
    }
    ~sole_context() { alive = false; }
    sole_context(const sole_context&) = delete;
    sole_context& operator=(const sole_context&) = delete;

   private:
    static inline std::atomic<bool> alive{false};
  };

  sole_context claim_;
  sycl::queue queue_;
  std::unique_ptr<detail::error_record> record_ = std::make_unique<detail::error_record>();
};

}  // namespace safe_numbers

#endif
