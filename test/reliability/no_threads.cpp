// Preloaded, it stands in for a container's limit on processes. While THREADS_LEFT is set, only
// that many more threads can be started, and THREADS_REFUSED is set once one could not.
#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                              void* (*run)(void*), void* argument) {
  static std::atomic<int> started{0};
  const char* const left = std::getenv("THREADS_LEFT");
  if (left != nullptr && started++ >= std::atoi(left)) {
    setenv("THREADS_REFUSED", "yes", 1);
    return EAGAIN;
  }
  const auto real = reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
  return real(thread, attributes, run, argument);
}
