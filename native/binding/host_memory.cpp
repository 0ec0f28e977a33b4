#include "host_memory.hpp"

#include <dlfcn.h>

#include "values.hpp"

namespace safe_sycl::binding {
namespace {

// A Node-API reference keeps the ArrayBuffer object alive, but a transfer moves the memory to a new
// owner who may free it. Only V8's own shared pointer holds the memory itself. The function is
// looked up by name, so the addon stays independent of V8's headers and of Node's version; a
// napi_value is the handle that V8 expects as `this`.
using GetBackingStore = std::shared_ptr<void> (*)(napi_value buffer);

GetBackingStore get_backing_store() {
  static void* const found = dlsym(RTLD_DEFAULT, "_ZN2v811ArrayBuffer15GetBackingStoreEv");
  if (found == nullptr) {
    throw Fault(Fault::Code::backend, "this JavaScript engine cannot lend arrays to a device");
  }
  return reinterpret_cast<GetBackingStore>(found);
}

}  // namespace

std::shared_ptr<char> share_host_memory(Napi::Value view, std::size_t bytes) {
  void* data = nullptr;
  napi_value buffer = nullptr;
  std::size_t available = 0;
  napi_status status = napi_ok;
  if (view.IsTypedArray()) {
    available = view.As<Napi::TypedArray>().ByteLength();
    status = napi_get_typedarray_info(view.Env(), view, nullptr, nullptr, &data, &buffer, nullptr);
  } else {
    status = napi_get_dataview_info(view.Env(), view, &available, &data, &buffer, nullptr);
  }
  if (status != napi_ok) refuse("expected a typed array or a DataView");
  if (bytes > available) refuse("an array's buffer was detached or shrunk");
  if (bytes == 0) return nullptr;
  return {get_backing_store()(buffer), static_cast<char*>(data)};
}

}  // namespace safe_sycl::binding
