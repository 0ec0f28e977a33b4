// The SYCL kernel that wraps an author's function, and the host function that enqueues it. The same
// wrapper is compiled to PTX, where the NVIDIA back end launches it directly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <safe_numbers/kernel/abi.hpp>
#include <safe_numbers/kernel/properties.hpp>
#include <safe_numbers/kernel/signature.hpp>

namespace safe_numbers::detail {

// One array stays one PTX parameter, where a struct of pointers would be split up.
template <class Body>
struct packed_arguments {
  std::uint64_t words[shape_t<Body>::starts.back()];

  [[nodiscard]] auto get(properties_tag /*tag*/) const {
    return launch_properties<Body>(words[abi::cache_word]);
  }
};

template <class Body>
struct task_kernel : packed_arguments<Body> {
  void operator()() const { shape_t<Body>::template call<Body>(this->words, nullptr); }
};

template <class Body>
struct group_kernel : packed_arguments<Body> {
  void operator()(sycl::nd_item<shape_t<Body>::dimensions> item) const {
    using shape = shape_t<Body>;
#ifdef __SPIR__
    // The CPU device pays dearly for an index check under a condition. A group that every input
    // covers runs a second copy of the body, which knows that its global id needs none.
    if constexpr (shape::dimensions == 1) {
      const std::size_t i = item.get_global_id(0);
      const std::size_t end = (item.get_group(0) + 1) * item.get_local_range(0);
      bool covered = true;
      shape::for_each_input_length(this->words, [&](std::size_t size) { covered &= size >= end; });
      if (covered) {
        shape::for_each_input_length(this->words,
                                     [&](std::size_t size) { __builtin_assume(i < size); });
        return shape::template call<Body>(this->words, nullptr, item);
      }
    }
#endif
    shape::template call<Body>(this->words, nullptr, item);
  }
};

template <class Body>
struct local_memory_kernel {
  packed_arguments<Body> arguments;
  sycl::local_accessor<sycl::vec<std::uint64_t, 2>> memory;

  void operator()(sycl::nd_item<shape_t<Body>::dimensions> item) const {
    auto* const start = memory.template get_multi_ptr<sycl::access::decorated::no>().get();
    shape_t<Body>::template call<Body>(arguments.words, reinterpret_cast<char*>(start), item);
  }
  [[nodiscard]] auto get(properties_tag tag) const { return arguments.get(tag); }
};

// A range of one dimension is padded to whole work-groups: left to itself, a device would run a
// prime length in groups of one.
template <class Body>
struct line_kernel : packed_arguments<Body> {
  void operator()(sycl::nd_item<1> item) const {
    const std::uint64_t* const argument = this->words;
    const std::size_t i = item.get_global_id(0);
    if (i >= argument[0]) return;

    if constexpr (requires { decltype(Body::get())::checks_no_index; }) {
      shape::template call<Body>(argument, nullptr, sycl::id<1>{i});
    } else {
      // Where every array covers the range, a second copy of the body knows that [i] needs no
      // check.
      bool covered = true;
      shape::for_each_length(argument, [&](std::size_t size) { covered &= size >= argument[0]; });
      if (covered) return run_from<true>(i, item.get_global_range(0));
      run_from<false>(i, item.get_global_range(0));
    }
  }

 private:
  using shape = shape_t<Body>;

  // The NVIDIA back end may start fewer threads than there are work-items, because starting one
  // costs more than a short body.
  template <bool Covered>
  SAFE_NUMBERS_INLINE void run_from(std::size_t first, [[maybe_unused]] std::size_t threads) const {
#ifdef __NVPTX__
    std::size_t i = first;
#pragma nounroll
    do {
      // Unless `i` is hidden, the optimiser keeps a running address for each array, in registers.
      asm("" : "+l"(i));
      mark_item(i);
      if (Covered && i + 2 * threads < this->words[0]) prefetch(i + 2 * threads);
      run<Covered>(i);
      i += threads;
    } while (i < this->words[0]);
#else
    run<Covered>(first);
#endif
  }

#ifdef __NVPTX__
  // A later work-item's loads cannot pass this one's checks and stores, but its data can be on its
  // way.
  SAFE_NUMBERS_INLINE void prefetch(std::size_t i) const {
    shape::for_each_read_element(this->words, i, [](std::uint64_t address) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
    });
  }
#endif

  template <bool Covered>
  SAFE_NUMBERS_INLINE void run(std::size_t i) const {
    if constexpr (Covered) {
      shape::for_each_length(this->words, [&](std::size_t size) { __builtin_assume(i < size); });
    }
    shape::template call<Body>(this->words, nullptr, sycl::id<1>{i});
  }
};

template <class Body>
struct grid_kernel : packed_arguments<Body> {
  static constexpr int dimensions = shape_t<Body>::dimensions;

  void operator()(sycl::id<dimensions> id) const {
#ifdef __NVPTX__
    // Launched as one padded line, because CUDA allows few blocks in its other dimensions.
    std::size_t rest = id[dimensions - 1];
    for (int d = dimensions - 1; d > 0; --d) {
      id[d] = rest % this->words[d];
      rest /= this->words[d];
    }
    if (rest >= this->words[0]) return;
    id[0] = rest;
#endif
    shape_t<Body>::template call<Body>(this->words, nullptr, id);
  }
};

template <int Dimensions>
sycl::range<Dimensions> range_from(const std::uint64_t* extents) {
  sycl::range<Dimensions> range;
  for (int d = 0; d < Dimensions; ++d) range[d] = extents[d];
  return range;
}

template <class Name, class Body>
void enqueue(sycl::handler& handler, const abi::launch_request& request) {
  using shape = shape_t<Body>;
  constexpr int n = shape::dimensions;
  packed_arguments<Body> arguments;
  std::memcpy(arguments.words, request.words, sizeof arguments.words);

  if constexpr (shape::form == launch_form::single_task) {
    handler.single_task<Name>(task_kernel<Body>{arguments});
  } else if constexpr (shape::form == launch_form::range && n > 1) {
    handler.parallel_for<Name>(range_from<n>(request.words), grid_kernel<Body>{arguments});
  } else {
    const sycl::nd_range<n> range{range_from<n>(request.global), range_from<n>(request.group)};
    if constexpr (shape::form == launch_form::range) {
      handler.parallel_for<Name>(range, line_kernel<Body>{arguments});
    } else if constexpr (shape::has_local) {
      // The CPU device takes this from its stack, and a vector call crashes unless that leaves the
      // stack aligned to 64 bytes.
      const std::size_t length = (request.local_bytes + 63) / 64 * 4;
      handler.parallel_for<Name>(range, local_memory_kernel<Body>{arguments, {length, handler}});
    } else {
      handler.parallel_for<Name>(range, group_kernel<Body>{arguments});
    }
  }
}

// Not a template, so that SYCL's submission code is compiled once for all of a file's kernels.
inline void submit(void* queue, const abi::launch_request& request,
                   void (*enqueue)(sycl::handler&, const abi::launch_request&)) {
  static_cast<sycl::queue*>(queue)->submit(
      [&](sycl::handler& handler) { enqueue(handler, request); });
}

template <class Name, class Body>
void launch(void* queue, const abi::launch_request& request) {
  submit(queue, request, enqueue<Name, Body>);
}

inline namespace SAFE_NUMBERS_UNIT {

inline bool read_record(void* queue, void* record, std::size_t bytes) {
  // SYCL would copy an unused one in a host task, and waiting on that costs the kernel a core.
  if (!sycl::detail::isDeviceGlobalUsedInKernel(&device_record)) return false;
  static_cast<sycl::queue*>(queue)->memcpy(record, device_record, bytes);
  return true;
}

inline void write_record(void* queue, const void* record, std::size_t bytes) {
  static_cast<sycl::queue*>(queue)->memcpy(device_record, record, bytes);
}

}  // namespace SAFE_NUMBERS_UNIT
}  // namespace safe_numbers::detail
