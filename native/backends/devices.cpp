#include "devices.hpp"

#include <cfenv>
#include <mutex>

#include "../platform/system.hpp"
#include "cuda/backend.hpp"

namespace safe_sycl {
namespace {

// A stream keeps the kernels that it has compiled, so a few wait here for the next queue.
constexpr std::size_t idle_streams_kept = 2;

struct Device {
  DeviceInfo info;
  Backend* backend;
  std::size_t index;
  std::vector<std::unique_ptr<Stream>> idle;
};

struct Registry {
  std::mutex mutex;
  std::map<std::string, Device> devices;
  std::optional<std::vector<DeviceInfo>> cuda;
  std::optional<std::vector<DeviceInfo>> sycl;
};

// Never destroyed: at exit the drivers may be gone before a static's destructor runs.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

// A driver's start-up code may switch on flush-to-zero, which JavaScript on this thread would see.
class KeptFloatEnvironment {
 public:
  KeptFloatEnvironment() { std::fegetenv(&saved_); }
  ~KeptFloatEnvironment() { std::fesetenv(&saved_); }
  KeptFloatEnvironment(const KeptFloatEnvironment&) = delete;
  KeptFloatEnvironment& operator=(const KeptFloatEnvironment&) = delete;

 private:
  std::fenv_t saved_{};
};

template <class Start>
std::vector<DeviceInfo> list_once(std::optional<std::vector<DeviceInfo>>& list, Start start) {
  const std::lock_guard lock(registry().mutex);
  if (!list) {
    const KeptFloatEnvironment kept;
    Backend* const backend = start();
    list = backend->devices();
    for (std::size_t i = 0; i < list->size(); ++i) {
      registry().devices.emplace((*list)[i].id, Device{(*list)[i], backend, i, {}});
    }
  }
  return *list;
}

Backend* start_sycl(const SyclSetup& setup) {
  set_environment(setup);
  using platform::Library;
  for (const std::string& path : setup.preload) const Library opened(path, Library::Scope::global);
  void* const create = Library(setup.backend_library).find("safe_sycl_backend");
  return reinterpret_cast<Backend* (*)(std::uint64_t)>(create)(setup.cpu_memory_bytes);
}

void retire(Device& device, std::unique_ptr<Stream> stream) noexcept {
  if (stream->has_faulted()) return;
  try {
    stream->wait();
    const std::lock_guard lock(registry().mutex);
    if (device.idle.size() < idle_streams_kept) device.idle.push_back(std::move(stream));
  } catch (const std::exception&) {
    // It is dropped like one that faulted earlier. Its calls have had their errors.
  }
}

}  // namespace

void set_environment(const SyclSetup& setup) {
  for (const auto& [name, value] : setup.environment) platform::set_variable_default(name, value);
}

std::vector<DeviceInfo> cuda_devices() { return list_once(registry().cuda, cuda::start_backend); }

std::vector<DeviceInfo> sycl_devices(const SyclSetup& setup) {
  return list_once(registry().sycl, [&] { return start_sycl(setup); });
}

OpenDevice open_device(const std::string& id, bool isolated) {
  const KeptFloatEnvironment kept;
  std::unique_lock lock(registry().mutex);
  const auto found = registry().devices.find(id);
  if (found == registry().devices.end()) throw Fault(Fault::Code::argument, "no device " + id);
  Device& device = found->second;

  std::unique_ptr<Stream> stream;
  if (!isolated && !device.idle.empty()) {
    stream = std::move(device.idle.back());
    device.idle.pop_back();
  }
  lock.unlock();
  if (!stream) stream = device.backend->open(device.index, isolated);
  const std::shared_ptr<Stream> shared(stream.release(), [&device, isolated](Stream* done) {
    std::unique_ptr<Stream> owned(done);
    if (!isolated) retire(device, std::move(owned));
  });
  return {device.info, shared, std::make_shared<Memory>(shared, device.info)};
}

}  // namespace safe_sycl
