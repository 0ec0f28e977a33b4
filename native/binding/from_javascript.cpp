#include "convert.hpp"
#include "values.hpp"

namespace safe_sycl::binding {
namespace {

Parameter to_parameter(Napi::Value value) {
  const auto object = value.As<Napi::Object>();
  const std::size_t bytes = to_count(object.Get("bytes"), 16);
  if (bytes == 0) refuse("an element cannot be empty");
  return {to_text(object.Get("name")), to_enum(object.Get("kind"), Parameter::Kind::local), bytes};
}

}  // namespace

SyclSetup to_sycl_setup(Napi::Value value) {
  const auto object = value.As<Napi::Object>();
  SyclSetup setup{to_list(object.Get("preload"), to_text),
                  {},
                  to_text(object.Get("library")),
                  to_count(object.Get("memoryBytes"))};
  const auto environment = object.Get("environment").As<Napi::Object>();
  for (const std::string& name : to_list(environment.GetPropertyNames(), to_text)) {
    setup.environment[name] = to_text(environment.Get(name));
  }
  return setup;
}

Kernel to_kernel(Napi::Value value) {
  const auto object = value.As<Napi::Object>();
  return {.name = to_text(object.Get("name")),
          .library = to_text(object.Get("library")),
          .ptx = to_text(object.Get("ptx")),
          .host = to_text(object.Get("host")),
          .symbol = to_text(object.Get("symbol")),
          .form = to_enum(object.Get("form"), Kernel::Form::nd_range),
          .dimensions = to_count(object.Get("dimensions"), 3),
          .parameters = to_list(object.Get("parameters"), to_parameter)};
}

host::Setup to_host_setup(Napi::Value value) {
  const auto object = value.As<Napi::Object>();
  return {to_count(object.Get("threads"), host::most_threads), to_count(object.Get("memoryBytes")),
          to_enum(object.Get("vectors"), host::Vectors::avx512)};
}

}  // namespace safe_sycl::binding
