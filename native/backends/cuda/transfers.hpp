// Moves ordinary host memory to and from the card. The driver does that at an eighth of the bus's
// speed, so everything goes through pinned memory here. The context must be current.
#pragma once

#include <cstddef>
#include <vector>

#include "driver.hpp"

namespace safe_sycl::cuda {

class Transfers {
 public:
  Transfers(Handle context, Handle stream);

  void upload(void* device, const void* host, std::size_t bytes);
  void download(void* host, const void* device, std::size_t bytes);
  // Waits for the stream, and completes the small downloads.
  void wait();

 private:
  // A thread's share of a large transfer: it copies one buffer while the card moves the other.
  struct PinnedBuffer {
    Owned stream;
    Owned pinned;
  };

  struct Arrival {
    void* host;
    const void* pinned;
    std::size_t bytes;
  };

  void* borrow(std::size_t bytes);
  template <class Move>
  void on_threads(std::size_t bytes, Move move);

  Handle context_;
  Handle stream_;
  Owned small_;  // small transfers ride the stream, and cost no wait of their own
  std::size_t small_used_ = 0;
  std::vector<Arrival> arrivals_;
  std::vector<PinnedBuffer> buffers_;
};

}  // namespace safe_sycl::cuda
