// The macros that put a function or functor into a pack.
#pragma once

#include <safe_numbers/kernel/host_entry.hpp>
#include <safe_numbers/kernel/registry.hpp>

// SAFE_NUMBERS_KERNEL(accrue, balance, interest, rate); at namespace scope, after `accrue`.
#define SAFE_NUMBERS_KERNEL(name, ...)                                               \
  SAFE_NUMBERS_DETAIL_EXPORT(SAFE_NUMBERS_DETAIL_TAG(SAFE_NUMBERS_UNIT, name), name, \
                             decltype(::safe_numbers::detail::body_of<name>()), #__VA_ARGS__)

// SAFE_NUMBERS_KERNEL_NEEDS(total, warp_shuffle); refuses `total` on a device without the feature.
#define SAFE_NUMBERS_KERNEL_NEEDS(name, feature)                               \
  static_assert(sizeof(::safe_numbers::detail::body_of<name>()) != 0 &&        \
                sizeof(::safe_numbers::detail::device_feature::feature) != 0); \
  [[maybe_unused]] static const ::safe_numbers::detail::feature_request        \
      safe_numbers_needs_##name##_##feature(#name, #feature)

#define SAFE_NUMBERS_DETAIL_PASTE(unit, name) safe_numbers_##unit##_##name
#define SAFE_NUMBERS_DETAIL_TAG(unit, name) SAFE_NUMBERS_DETAIL_PASTE(unit, name)

#ifndef SAFE_NUMBERS_DETAIL_HOST_KERNELS

#define SAFE_NUMBERS_DETAIL_EXPORT(tag, name, body, names)                                      \
  static_assert(::safe_numbers::detail::count_names(names) ==                                   \
                    ::safe_numbers::detail::shape_t<body>::parameters.size(),                   \
                "SAFE_NUMBERS_KERNEL takes the kernel, then a name for each of its parameters " \
                "other than the sycl::id or sycl::nd_item");                                    \
  struct tag {};                                                                                \
  [[maybe_unused]] static const ::safe_numbers::detail::registered_kernel                       \
      safe_numbers_registered_##name(                                                           \
          static_cast<tag*>(nullptr), body{}, #name, names,                                     \
          {::safe_numbers::detail::launch<tag, body>, ::safe_numbers::detail::read_record,      \
           ::safe_numbers::detail::write_record})

#else

#define SAFE_NUMBERS_DETAIL_HOST_ITEM(symbol, body, covered)                       \
  extern "C" void symbol(const std::uint64_t* __restrict words, std::uint64_t row, \
                         std::uint64_t x) noexcept {                               \
    ::safe_numbers::detail::run_on_host<body, covered>(words, row, x);             \
  }

#define SAFE_NUMBERS_DETAIL_EXPORT(tag, name, body, names)               \
  SAFE_NUMBERS_DETAIL_HOST_ITEM(safe_numbers_any_##name, body, false)    \
  SAFE_NUMBERS_DETAIL_HOST_ITEM(safe_numbers_covered_##name, body, true) \
  static_assert(true)

#endif
