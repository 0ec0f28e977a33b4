// A launch carries the author's embedded properties, and a cache_config: the embedded one if there
// is one, else the launch's own.
#pragma once

#include <safe_numbers/detail/config.hpp>
#include <safe_numbers/kernel/abi.hpp>

namespace safe_numbers::detail {

using sycl::ext::oneapi::experimental::properties_tag;

template <class Body>
auto embedded_properties() {
  if constexpr (requires { Body::get().get(properties_tag{}); }) {
    return Body::get().get(properties_tag{});
  } else {
    return sycl::ext::oneapi::experimental::empty_properties_t{};
  }
}

#ifdef SYCL_EXT_INTEL_CACHE_CONFIG

using sycl::ext::intel::experimental::cache_config;
using sycl::ext::intel::experimental::cache_config_enum;
static_assert(static_cast<int>(cache_config_enum::large_slm) == 0 &&
                  static_cast<int>(cache_config_enum::large_data) == 1,
              "abi::cache_preference mirrors cache_config_enum");

template <class Body>
inline constexpr bool embeds_cache_config =
    decltype(embedded_properties<Body>())::template has_property<cache_config>();

template <class Body>
abi::cache_preference embedded_cache_preference() {
  if constexpr (embeds_cache_config<Body>) {
    return static_cast<abi::cache_preference>(
        embedded_properties<Body>().template get_property<cache_config>().value);
  } else {
    return abi::cache_preference::none;
  }
}

// The runtime sets nothing for a value that is neither of the two, so one compiled kernel serves
// launches with and without a preference.
template <class Body>
auto launch_properties([[maybe_unused]] std::uint64_t preference) {
  if constexpr (embeds_cache_config<Body>) {
    return embedded_properties<Body>();
  } else {
    namespace extension = sycl::ext::oneapi::experimental;
    return extension::detail::merge_properties(
        embedded_properties<Body>(),
        extension::properties{cache_config{static_cast<cache_config_enum>(preference)}});
  }
}

#else

template <class Body>
abi::cache_preference embedded_cache_preference() {
  return abi::cache_preference::none;
}

template <class Body>
auto launch_properties(std::uint64_t /*preference*/) {
  return embedded_properties<Body>();
}

#endif

}  // namespace safe_numbers::detail
