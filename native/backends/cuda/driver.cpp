#include "driver.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "../../platform/system.hpp"
#include "../backend.hpp"

namespace safe_sycl::cuda {
namespace {

Driver load_driver() {
  const platform::Library library("libcuda.so.1");
  Driver loaded{};
#define SAFE_SYCL_FIND(name, suffix, ...) \
  loaded.name = reinterpret_cast<decltype(loaded.name)>(library.find(#name suffix));
  SAFE_SYCL_CUDA_FUNCTIONS(SAFE_SYCL_FIND)
#undef SAFE_SYCL_FIND
  return loaded;
}

// After one of these, every call fails until the process ends: a memory fault, a time-out, an
// assertion, a bad instruction or an uncorrectable error in the hardware.
bool is_sticky(Result result) {
  constexpr std::array sticky{214, 220, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 911};
  return std::ranges::find(sticky, result) != sticky.end();
}

}  // namespace

const Driver& driver() {
  static const Driver loaded = load_driver();
  return loaded;
}

void require(Result result, const char* doing) {
  if (result == success) return;
  const char* text = nullptr;
  driver().cuGetErrorString(result, &text);
  throw Fault(
      result == out_of_memory ? Fault::Code::out_of_memory : Fault::Code::backend,
      std::string("CUDA error ") + std::to_string(result) + " while " + doing + ": " +
          (text != nullptr ? text : "unknown") +
          (is_sticky(result) ? ". The process must restart before it can use the card again" : ""));
}

Owned make_stream(Handle context) {
  constexpr unsigned non_blocking = 1;
  Handle stream = nullptr;
  require(driver().cuStreamCreate(&stream, non_blocking), "creating a stream");
  return {stream, {context, driver().cuStreamDestroy}};
}

Owned make_pinned(Handle context, std::size_t bytes) {
  void* memory = nullptr;
  require(driver().cuMemAllocHost(&memory, bytes), "allocating pinned memory");
  return {memory, {context, driver().cuMemFreeHost}};
}

}  // namespace safe_sycl::cuda
