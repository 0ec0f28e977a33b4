// The list of a library's kernels, and the two functions that the library exports: one for the
// runtime, and one from which the pack builder makes the manifest.
#pragma once

#include <cstdio>
#include <cstring>
#include <safe_numbers/kernel/launcher.hpp>
#include <span>
#include <typeinfo>

namespace safe_numbers::detail {

// Static objects of these types have no destructor, so they outlive every launch.
template <class Node>
struct listed {
  static inline const Node* first = nullptr;
  const Node* next = std::exchange(first, static_cast<const Node*>(this));
};

struct feature_request : listed<feature_request> {
  const char* kernel;
  const char* feature;

  feature_request(const char* kernel_name, const char* feature_name)
      : kernel(kernel_name), feature(feature_name) {}
};

enum class device_feature : std::uint8_t { warp_shuffle };

struct registered_kernel : listed<registered_kernel> {
  const char* name;
  const char* parameter_names;
  const char* mangled_name;
  launch_form form;
  int dimensions;
  std::span<const parameter_info> parameters;
  abi::cache_preference cache;
  abi::kernel_entry entry;

  template <class Name, class Body>
  registered_kernel(Name* /*name*/, Body /*body*/, const char* kernel_name, const char* names,
                    abi::kernel_entry functions)
      : name(kernel_name),
        parameter_names(names),
        mangled_name(typeid(Name).name()),
        form(shape_t<Body>::form),
        dimensions(shape_t<Body>::dimensions),
        parameters(shape_t<Body>::parameters),
        cache(embedded_cache_preference<Body>()),
        entry(functions) {}
};

constexpr std::size_t count_names(const char* names) {
  std::size_t count = *names == 0 ? 0 : 1;
  for (; *names != 0; ++names) count += *names == ',' ? 1 : 0;
  return count;
}

inline void print_bytes(const char* key, const void* bytes, unsigned count) {
  std::printf(R"(,"%s":")", key);
  for (unsigned i = 0; i < count; ++i)
    std::printf("%02x", static_cast<const unsigned char*>(bytes)[i]);
  std::printf("\"");
}

inline void print_kernel(const registered_kernel& kernel) {
  std::printf(R"({"name":"%s","symbol":"_ZTS%s","form":%d,"dimensions":%d,"cache":%d,"names":"%s")",
              kernel.name, kernel.mangled_name, static_cast<int>(kernel.form), kernel.dimensions,
              static_cast<int>(kernel.cache), kernel.parameter_names);
  const char* separator = "";
  std::printf(R"(,"features":[)");
  for (const auto* request = feature_request::first; request != nullptr; request = request->next) {
    if (std::strcmp(request->kernel, kernel.name) != 0) continue;
    std::printf(R"(%s"%s")", std::exchange(separator, ","), request->feature);
  }
  separator = "";
  std::printf(R"(],"parameters":[)");
  for (const parameter_info& parameter : kernel.parameters) {
    std::printf(R"(%s{"kind":"%s","type":"%s")", std::exchange(separator, ","), parameter.kind,
                parameter.type);
    if (parameter.lower_bound != nullptr) {
      print_bytes("lower", parameter.lower_bound, parameter.bytes);
      print_bytes("upper", parameter.upper_bound, parameter.bytes);
    }
    std::printf("}");
  }
  std::printf("]}\n");
}

}  // namespace safe_numbers::detail

#ifndef SAFE_NUMBERS_DETAIL_ON_DEVICE

extern "C" [[gnu::used, gnu::visibility("default")]] inline const safe_numbers::abi::kernel_entry*
safe_numbers_find_kernel(const char* name) {
  using safe_numbers::detail::registered_kernel;
  for (const auto* kernel = registered_kernel::first; kernel != nullptr; kernel = kernel->next) {
    if (std::strcmp(kernel->name, name) == 0) return &kernel->entry;
  }
  return nullptr;
}

// Prints one line of JSON for each kernel.
extern "C" [[gnu::used, gnu::visibility("default")]] inline void safe_numbers_print_kernels() {
  using safe_numbers::detail::registered_kernel;
  for (const auto* kernel = registered_kernel::first; kernel != nullptr; kernel = kernel->next) {
    safe_numbers::detail::print_kernel(*kernel);
  }
}

#endif
