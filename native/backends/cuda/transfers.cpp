#include "transfers.hpp"

#include <algorithm>
#include <cstring>
#include <future>
#include <thread>
#include <utility>

#include "../backend.hpp"

namespace safe_sycl::cuda {
namespace {

constexpr std::size_t small_bytes = std::size_t{1} << 20;
constexpr std::size_t buffer_bytes = std::size_t{2} << 20;
// One core copies about 8 GB/s, and the bus carries about 50.
constexpr std::size_t most_threads = 12;

void finish(Handle stream) { require(driver().cuStreamSynchronize(stream), "running device work"); }

}  // namespace

Transfers::Transfers(Handle context, Handle stream)
    : context_(context), stream_(stream), small_(make_pinned(context, small_bytes)) {}

void* Transfers::borrow(std::size_t bytes) {
  if (small_used_ + bytes > small_bytes) wait();
  return static_cast<char*>(small_.get()) +
         std::exchange(small_used_, small_used_ + round_up(bytes, 64));
}

void Transfers::wait() {
  const std::vector<Arrival> arrivals = std::exchange(arrivals_, {});
  small_used_ = 0;
  finish(stream_);
  for (const Arrival& arrival : arrivals) std::memcpy(arrival.host, arrival.pinned, arrival.bytes);
}

// Calls move(two buffers, begin, end) for each thread's part of the bytes, all at once.
template <class Move>
void Transfers::on_threads(std::size_t bytes, Move move) {
  wait();
  const std::size_t cores =
      std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, most_threads);
  const std::size_t share = round_up(divide_up(bytes, cores), buffer_bytes);
  const std::size_t threads = divide_up(bytes, share);
  while (buffers_.size() < 2 * threads) {
    buffers_.push_back({make_stream(context_), make_pinned(context_, buffer_bytes)});
  }
  const auto run = [&](std::size_t thread) {
    const Current current(context_);
    move(&buffers_[2 * thread], thread * share, std::min(bytes, (thread + 1) * share));
  };
  std::vector<std::future<void>> others;
  for (std::size_t thread = 1; thread < threads; ++thread) {
    others.push_back(std::async(std::launch::async, run, thread));
  }
  run(0);
  for (auto& other : others) other.get();
}

void Transfers::upload(void* device, const void* host, std::size_t bytes) {
  const auto send = [&](void* pinned, std::size_t at, std::size_t size, Handle stream) {
    std::memcpy(pinned, static_cast<const char*>(host) + at, size);
    require(driver().cuMemcpyHtoDAsync(static_cast<char*>(device) + at, pinned, size, stream),
            "uploading");
  };
  if (bytes == 0) return;
  if (bytes <= small_bytes) return send(borrow(bytes), 0, bytes, stream_);
  on_threads(bytes, [&](const PinnedBuffer* buffers, std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; at += buffer_bytes) {
      const PinnedBuffer& buffer = buffers[at / buffer_bytes % 2];
      finish(buffer.stream.get());
      send(buffer.pinned.get(), at, std::min(buffer_bytes, end - at), buffer.stream.get());
    }
    finish(buffers[0].stream.get());
    finish(buffers[1].stream.get());
  });
}

void Transfers::download(void* host, const void* device, std::size_t bytes) {
  const auto fetch = [&](void* pinned, std::size_t at, std::size_t size, Handle stream) {
    require(driver().cuMemcpyDtoHAsync(pinned, static_cast<const char*>(device) + at, size, stream),
            "downloading");
  };
  if (bytes == 0) return;
  if (bytes <= small_bytes) {
    void* const pinned = borrow(bytes);
    fetch(pinned, 0, bytes, stream_);
    arrivals_.push_back({host, pinned, bytes});
    return;
  }
  on_threads(bytes, [&](const PinnedBuffer* buffers, std::size_t begin, std::size_t end) {
    const auto request = [&](std::size_t at) {
      const PinnedBuffer& buffer = buffers[at / buffer_bytes % 2];
      if (at < end)
        fetch(buffer.pinned.get(), at, std::min(buffer_bytes, end - at), buffer.stream.get());
    };
    request(begin);
    for (std::size_t at = begin; at < end; at += buffer_bytes) {
      const PinnedBuffer& buffer = buffers[at / buffer_bytes % 2];
      request(at + buffer_bytes);
      finish(buffer.stream.get());
      std::memcpy(static_cast<char*>(host) + at, buffer.pinned.get(),
                  std::min(buffer_bytes, end - at));
    }
  });
}

}  // namespace safe_sycl::cuda
