// std::thread takes the system's size of stack, which is 128 KiB with musl and 512 KiB on macOS.
// These threads have as much as Node gives a worker, or more, on every system.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace safe_sycl::platform {

// Whoever starts a thread must call either `join` or `detach`, once.
class Thread {
 public:
  // Throws std::system_error if the system has no thread to give.
  explicit Thread(std::function<void()> work);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;

  void join() const;
  void detach() const;

 private:
  using Work = std::function<void()>;

  static constexpr std::size_t least_stack_bytes = std::size_t{4} << 20;

  // The new thread owns `work`.
  static void run(void* work) noexcept { (*std::unique_ptr<Work>(static_cast<Work*>(work)))(); }

#ifdef _WIN32
  void* handle_{};
#else
  pthread_t handle_{};
#endif
};

}  // namespace safe_sycl::platform
