#include "function.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>
#include <string>

namespace safe_sycl::cuda {
namespace {

// The pack builder gives the device_global this name in every PTX file.
constexpr const char* record_symbol = "safe_numbers_record";
// It adds this one where a thread can run several work-items.
constexpr const char* strides_symbol = "safe_numbers_strides";

constexpr int max_threads_attribute = 0;     // CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK
constexpr int static_shared_attribute = 1;   // CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES
constexpr int dynamic_shared_attribute = 8;  // CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES

Owned load_module(const Kernel& kernel, Handle context, const Stream::Rewrite& rewrite) {
  std::ifstream file(kernel.ptx);
  std::string text{std::istreambuf_iterator<char>(file), {}};
  if (text.empty()) throw Fault(Fault::Code::pack, "cannot read " + kernel.ptx);

  std::array<char, 2048> log{};
  std::array<int, 2> options{5, 6};  // CU_JIT_ERROR_LOG_BUFFER, and its size
  std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
  const auto require_compiled = [&](Result result) {
    require(result, ("compiling " + kernel.ptx + (log[0] != 0 ? ": " : "") + log.data()).c_str());
  };
  void* code = text.data();
  Owned linker(nullptr, {context, driver().cuLinkDestroy});
  if (rewrite) {
    // Loading PTX holds up all of the context's launches until it is compiled. Linking it does not.
    constexpr int ptx_input = 1;  // CU_JIT_INPUT_PTX
    text = rewrite(text);
    Handle made = nullptr;
    require_compiled(driver().cuLinkCreate(2, options.data(), values.data(), &made));
    linker.reset(made);
    require_compiled(driver().cuLinkAddData(made, ptx_input, text.data(), text.size() + 1,
                                            "formula", 0, nullptr, nullptr));
    std::size_t bytes = 0;
    require_compiled(driver().cuLinkComplete(made, &code, &bytes));
  }
  Handle module = nullptr;
  require_compiled(driver().cuModuleLoadDataEx(&module, code, 2, options.data(), values.data()));
  return {module, {context, driver().cuModuleUnload}};
}

void require_within(const std::string& what, std::uint64_t size, std::uint64_t limit) {
  if (size <= limit) return;
  throw Fault(Fault::Code::limit, what + " of " + std::to_string(size) +
                                      " exceeds this kernel's limit of " + std::to_string(limit) +
                                      " on the device");
}

// Several, but only while that leaves enough blocks to keep the card evenly busy to the end.
std::uint64_t items_a_thread(std::uint64_t blocks, std::uint64_t multiprocessors) {
  constexpr std::uint64_t blocks_each = 128;
  return std::clamp<std::uint64_t>(blocks / (blocks_each * multiprocessors), 1, 8);
}

// CUfunc_cache
int cache_setting(cache_preference preference) {
  if (preference == cache_preference::none) return 0;
  return preference == cache_preference::large_slm ? 1 : 2;
}

}  // namespace

Function::Function(const Kernel& kernel, Handle context, std::uint64_t device_local_bytes,
                   const Stream::Rewrite& rewrite)
    : module_(load_module(kernel, context, rewrite)) {
  require(driver().cuModuleGetFunction(&function_, module_.get(), kernel.symbol.c_str()),
          "finding a kernel");
  const auto attribute = [&](int which) {
    int value = 0;
    require(driver().cuFuncGetAttribute(&value, which, function_), "describing a kernel");
    return static_cast<std::uint64_t>(value);
  };
  void* permission = nullptr;
  strides_ =
      driver().cuModuleGetGlobal(&permission, nullptr, module_.get(), strides_symbol) == success;
  max_threads_ = attribute(max_threads_attribute);
  // Group functions take some local memory for themselves.
  max_local_bytes_ = device_local_bytes - attribute(static_shared_attribute);
}

void* Function::record_pointer() const {
  void* address = nullptr;
  const Result found = driver().cuModuleGetGlobal(&address, nullptr, module_.get(), record_symbol);
  return found == success ? address : nullptr;
}

void Function::configure(const Dispatch& dispatch) {
  if (dispatch.cache != cache_) {
    require(driver().cuFuncSetCacheConfig(function_, cache_setting(dispatch.cache)),
            "setting the cache preference");
    cache_ = dispatch.cache;
  }
  if (dispatch.local_bytes > local_bytes_allowed_) {
    require(driver().cuFuncSetAttribute(function_, dynamic_shared_attribute,
                                        static_cast<int>(dispatch.local_bytes)),
            "reserving local memory");
    local_bytes_allowed_ = dispatch.local_bytes;
  }
}

void Function::launch(const Kernel& kernel, const Dispatch& dispatch, Handle stream,
                      std::uint64_t multiprocessors) {
  // CUDA's x is SYCL's last dimension.
  std::array<unsigned, 3> grid{1, 1, 1};
  std::array<unsigned, 3> block{1, 1, 1};
  if (kernel.form == Kernel::Form::range) {
    const std::uint64_t count = dispatch.range[0] * dispatch.range[1] * dispatch.range[2];
    block[0] = static_cast<unsigned>(std::min<std::uint64_t>(max_threads_, 256));
    const std::uint64_t blocks = divide_up(count, block[0]);
    // A thread that ends at its first error must not take other work-items with it.
    const std::uint64_t each =
        strides_ && !dispatch.trap ? items_a_thread(blocks, multiprocessors) : 1;
    grid[0] = static_cast<unsigned>(divide_up(blocks, each));
  } else if (kernel.form == Kernel::Form::nd_range) {
    require_within("a work-group", dispatch.group[0] * dispatch.group[1] * dispatch.group[2],
                   max_threads_);
    require_within("local memory", dispatch.local_bytes, max_local_bytes_);
    for (std::size_t axis = 0; axis < kernel.dimensions; ++axis) {
      const std::size_t d = kernel.dimensions - 1 - axis;
      block[axis] = static_cast<unsigned>(dispatch.group[d]);
      grid[axis] = static_cast<unsigned>(dispatch.range[d] / dispatch.group[d]);
    }
  }
  configure(dispatch);

  // After the words come a local accessor's offset and ranges, which may all be zero.
  std::uint64_t zero = 0;
  std::array<void*, 5> parameters{const_cast<std::uint64_t*>(dispatch.words.data()), &zero, &zero,
                                  &zero, &zero};
  require(driver().cuLaunchKernel(function_, grid[0], grid[1], grid[2], block[0], block[1],
                                  block[2], static_cast<unsigned>(dispatch.local_bytes), stream,
                                  parameters.data(), nullptr),
          "launching a kernel");
}

}  // namespace safe_sycl::cuda
