// Linux, with glibc or musl, and macOS.
#ifndef _WIN32

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/syscall.h>
#endif

#include <cstdlib>
#include <stdexcept>
#include <system_error>
#include <tuple>
#include <utility>

#include "system.hpp"
#include "thread.hpp"

namespace safe_sycl::platform {

Library::Library(const std::string& path, Scope scope)
    : handle_(
          dlopen(path.c_str(), RTLD_NOW | (scope == Scope::global ? RTLD_GLOBAL : RTLD_LOCAL))) {
  if (handle_ == nullptr) throw std::runtime_error(dlerror());
}

void* Library::find(const char* symbol) const {
  if (void* const address = dlsym(handle_, symbol)) return address;
  const char* const reason = dlerror();
  throw std::runtime_error(reason != nullptr ? reason : std::string(symbol) + " is null");
}

void* find_in_runtime(const char* symbol) { return dlsym(RTLD_DEFAULT, symbol); }

void stay_loaded() {
  Dl_info self{};
  if (dladdr(reinterpret_cast<void*>(&stay_loaded), &self) == 0) return;
  dlopen(self.dli_fname, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD | RTLD_NODELETE);
}

void* map_pages(std::size_t bytes) {
  void* const memory =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory == MAP_FAILED ? nullptr : memory;
}

void unmap_pages(void* memory, std::size_t bytes) { munmap(memory, bytes); }

float nearest_f32(const char* text) { return std::strtof(text, nullptr); }

double nearest_f64(const char* text) { return std::strtod(text, nullptr); }

void set_variable_default(const std::string& name, const std::string& value) {
  setenv(name.c_str(), value.c_str(), 0);
}

#ifdef __linux__
bool is_main_thread() { return syscall(SYS_gettid) == getpid(); }
#elif defined(__APPLE__)
bool is_main_thread() { return pthread_main_np() != 0; }
#else
bool is_main_thread() { return false; }
#endif

#ifdef __GLIBC__
void at_exit(void (*handler)(int, void*), void* argument) { on_exit(handler, argument); }
#else
void at_exit(void (* /*handler*/)(int, void*), void* /*argument*/) {}
#endif

Thread::Thread(Work work) {
  auto owned = std::make_unique<Work>(std::move(work));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  std::size_t stack_bytes = 0;
  pthread_attr_getstacksize(&attributes, &stack_bytes);
  if (stack_bytes < least_stack_bytes) pthread_attr_setstacksize(&attributes, least_stack_bytes);
  const auto start = [](void* given) -> void* {
    run(given);
    return nullptr;
  };
  const int error = pthread_create(&handle_, &attributes, start, owned.get());
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category());
  std::ignore = owned.release();
}

void Thread::join() const { pthread_join(handle_, nullptr); }

void Thread::detach() const { pthread_detach(handle_); }

}  // namespace safe_sycl::platform

#endif
