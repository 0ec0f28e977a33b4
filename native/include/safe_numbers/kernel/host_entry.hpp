// One work-item of an author's function, compiled for the host with no SYCL runtime. The pack
// builder links it with the loops of native/kernels/host_loops.cpp.
#pragma once

#include <cstdint>
#include <safe_numbers/detail/host_item.hpp>
#include <safe_numbers/kernel/signature.hpp>

#ifdef SAFE_NUMBERS_DETAIL_HOST_KERNELS

extern "C" [[gnu::used]] inline void safe_numbers_use_record(void* record) {
  safe_numbers::detail::host_record = static_cast<safe_numbers::detail::error_record*>(record);
}

namespace safe_numbers::detail {

// `row`, `x` and `Covered` are as in abi::host_piece.
template <class Body, bool Covered>
SAFE_NUMBERS_INLINE void run_on_host(const std::uint64_t* words, std::uint64_t row,
                                     std::uint64_t x) {
  using shape = shape_t<Body>;
  if constexpr (shape::form == launch_form::single_task) {
    mark_item(0);
    shape::template call<Body>(words, nullptr);
  } else if constexpr (shape::form == launch_form::range) {
    constexpr int last = shape::dimensions - 1;
    mark_item(last == 0 ? x : row * words[last] + x);
    if constexpr (Covered) {
      shape::for_each_length(words, [&](std::size_t size) { __builtin_assume(x < size); });
    }
    sycl::id<shape::dimensions> id;
    if constexpr (last == 1) id[0] = row;
    if constexpr (last == 2) id = {row / words[1], row % words[1], 0};
    id[last] = x;
    shape::template call<Body>(words, nullptr, id);
  }
}

}  // namespace safe_numbers::detail

#endif
