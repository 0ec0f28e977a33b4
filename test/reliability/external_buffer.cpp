// Another addon, whose one export makes an ArrayBuffer over memory of its own. It unmaps that
// memory when Node says so, and any later use crashes.
#include <node_api.h>
#include <sys/mman.h>

#include <cstddef>

namespace {

constexpr std::size_t bytes = std::size_t{1} << 25;

napi_value make(napi_env env, napi_callback_info /*info*/) {
  void* const memory =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const auto unmap = [](auto /*env*/, void* data, void* /*hint*/) { munmap(data, bytes); };
  napi_value buffer = nullptr;
  napi_create_external_arraybuffer(env, memory, bytes, unmap, nullptr, &buffer);
  return buffer;
}

}  // namespace

NAPI_MODULE_INIT() {
  napi_create_function(env, "make", NAPI_AUTO_LENGTH, make, nullptr, &exports);
  return exports;
}
