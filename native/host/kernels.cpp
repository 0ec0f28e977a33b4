#include "kernels.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <unordered_map>

#include "../platform/division.hpp"
#include "../platform/system.hpp"
#include "system/pages.hpp"
#include "system/threads.hpp"
#include "system/vectors.hpp"

namespace safe_sycl::host {
namespace {

namespace abi = safe_numbers::abi;
using safe_numbers::detail::error_record;

// Nothing tells what a work-item costs, so each thread gets several tasks, of whole vectors.
std::uint64_t items_in_task(std::uint64_t items) {
  return round_up(divide_up(items, 16 * thread_limit()), 32);
}

// The length of the kernel's shortest array.
std::uint64_t shortest_of(const Kernel& kernel, const Dispatch& dispatch) {
  std::uint64_t shortest = UINT64_MAX;
  std::size_t word = abi::header_words;
  for (const Parameter& parameter : kernel.parameters) {
    const bool is_array = parameter.kind == Parameter::Kind::array;
    if (is_array) shortest = std::min(shortest, dispatch.words[word + 1]);
    word += is_array ? 2 : divide_up(parameter.element_bytes, 8);
  }
  return shortest;
}

class HostStream final : public Stream {
 public:
  void* allocate(std::size_t bytes) override {
    try {
      return take_memory(bytes);
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  }

  void release(void* memory, std::size_t bytes) noexcept override { return_memory(memory, bytes); }

  void upload(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }
  void download(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes != 0) std::memcpy(to, from, bytes);
  }

  void fill(void* to, std::uint8_t byte, std::size_t bytes) override {
    if (bytes != 0) std::memset(to, byte, bytes);
  }

  void launch(const Kernel& kernel, const Dispatch& dispatch) override {
    const abi::host_function run = function_of(kernel);
    const std::uint64_t items = dispatch.range[0] * dispatch.range[1] * dispatch.range[2];
    const std::uint64_t width = dispatch.range.at(std::max<std::size_t>(kernel.dimensions, 1) - 1);
    const std::uint64_t shortest = shortest_of(kernel, dispatch);
    const std::uint64_t share = items_in_task(items);
    const auto vector_bytes = static_cast<std::uint8_t>(16 << static_cast<int>(vectors_in_use));

    // This one keeps the handler in place from one task to the next.
    const platform::TolerantDivision throughout;
    for_each_task(divide_up(items, share), thread_limit(), [&](std::size_t task) {
      const platform::TolerantDivision tolerant;
      std::uint64_t left = std::min(share, items - task * share);
      for (std::uint64_t row = task * share / width, x = task * share % width; left > 0; ++row) {
        const std::uint64_t end = std::min(width, x + left);
        run({&record_, dispatch.words.data(), row, x, end, end <= shortest, vector_bytes});
        left -= end - x;
        x = 0;
      }
    });
  }

  void wait() override {}

  std::optional<device_error> take_error() override {
    std::optional<device_error> error = peek_error();
    if (error) record_ = {};
    return error;
  }

  void prepare(const Kernel& kernel) override { function_of(kernel); }

  std::optional<device_error> peek_error() override {
    if (record_.key == 0) return std::nullopt;
    const error_record seen = record_;
    return seen.key != 0 ? std::optional(decode(seen)) : std::nullopt;
  }

 private:
  abi::host_function function_of(const Kernel& kernel) {
    abi::host_function& function = functions_[kernel.host];
    if (function != nullptr) return function;
    try {
      void* const address = platform::Library(kernel.host).find(abi::host_symbol);
      return function = reinterpret_cast<abi::host_function>(address);
    } catch (const std::runtime_error& error) {
      throw Fault(Fault::Code::pack, "the host cannot load " + kernel.name + ": " + error.what());
    }
  }

  std::unordered_map<std::string, abi::host_function> functions_;
  error_record record_{};
};

}  // namespace

std::shared_ptr<Stream> open_stream() { return std::make_shared<HostStream>(); }

}  // namespace safe_sycl::host
