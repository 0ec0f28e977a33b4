// What the addon needs from the operating system. posix.cpp and windows.cpp each define all of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace safe_sycl::platform {

// A shared library, which stays loaded until the process ends.
class Library {
 public:
  // Libraries that are opened later can use the symbols of a `global` one. Windows has no such
  // distinction.
  enum class Scope : std::uint8_t { local, global };

  // `path` is in UTF-8. Throws std::runtime_error with the system's reason.
  explicit Library(const std::string& path, Scope scope = Scope::local);

  // Throws std::runtime_error if the library has no such symbol.
  [[nodiscard]] void* find(const char* symbol) const;

 private:
  void* handle_;
};

// A symbol that the JavaScript runtime exports, or else null.
void* find_in_runtime(const char* symbol);

// Keeps the addon from being unloaded with the worker that loaded it, which our threads outlive.
void stay_loaded();

// Zeroed memory that goes straight back to the system when it is unmapped. Null if there is none.
void* map_pages(std::size_t bytes);
void unmap_pages(void* memory, std::size_t bytes);

// The nearest float to digits with an exponent, such as "125e-2". It may be zero or infinity.
float nearest_f32(const char* text);
double nearest_f64(const char* text);

// Leaves a variable alone if it already has a value.
void set_variable_default(const std::string& name, const std::string& value);

// False on a system that cannot tell.
bool is_main_thread();

// Only glibc tells an exit handler the process's status. Elsewhere `at_exit` does nothing.
void at_exit(void (*handler)(int status, void* argument), void* argument);

}  // namespace safe_sycl::platform
