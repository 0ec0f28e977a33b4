#ifdef _WIN32

#include <process.h>
#include <windows.h>

#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include <tuple>
#include <utility>

#include "system.hpp"
#include "thread.hpp"

namespace safe_sycl::platform {
namespace {

std::wstring widened(const std::string& text) {
  const int bytes = static_cast<int>(text.size());
  const int length = MultiByteToWideChar(CP_UTF8, 0, text.data(), bytes, nullptr, 0);
  std::wstring wide(static_cast<std::size_t>(length), L'\0');
  MultiByteToWideChar(CP_UTF8, 0, text.data(), bytes, wide.data(), length);
  return wide;
}

[[noreturn]] void fail(const char* subject) {
  const DWORD code = GetLastError();
  throw std::runtime_error(std::string(subject) + ": Windows error " + std::to_string(code));
}

void* find_in(HMODULE module, const char* symbol) {
  return module != nullptr ? reinterpret_cast<void*>(GetProcAddress(module, symbol)) : nullptr;
}

// Not every C library here has a strtof that rounds only once. libc++ gives zero or infinity for a
// number that is out of range, as strtof does.
template <class Float>
Float nearest(std::string_view text) {
  Float value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace

// The flags leave out the working directory and PATH, where anyone may have put a library.
Library::Library(const std::string& path, Scope /*scope*/)
    : handle_(LoadLibraryExW(widened(path).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)) {
  if (handle_ == nullptr) fail(path.c_str());
}

void* Library::find(const char* symbol) const {
  void* const address = find_in(static_cast<HMODULE>(handle_), symbol);
  if (address == nullptr) fail(symbol);
  return address;
}

// A program that embeds Node may have it in a library.
void* find_in_runtime(const char* symbol) {
  void* const address = find_in(GetModuleHandleW(nullptr), symbol);
  return address != nullptr ? address : find_in(GetModuleHandleW(L"libnode.dll"), symbol);
}

void stay_loaded() {
  HMODULE self = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                     reinterpret_cast<LPCWSTR>(&stay_loaded), &self);
}

void* map_pages(std::size_t bytes) {
  return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void unmap_pages(void* memory, std::size_t /*bytes*/) { VirtualFree(memory, 0, MEM_RELEASE); }

float nearest_f32(const char* text) { return nearest<float>(text); }

double nearest_f64(const char* text) { return nearest<double>(text); }

void set_variable_default(const std::string& name, const std::string& value) {
  const std::wstring wide_name = widened(name);
  if (_wgetenv(wide_name.c_str()) == nullptr) _wputenv_s(wide_name.c_str(), widened(value).c_str());
}

bool is_main_thread() { return false; }

void at_exit(void (* /*handler*/)(int, void*), void* /*argument*/) {}

Thread::Thread(Work work) {
  auto owned = std::make_unique<Work>(std::move(work));
  const auto start = [](void* given) -> unsigned {
    run(given);
    return 0;
  };
  handle_ = reinterpret_cast<void*>(_beginthreadex(nullptr, least_stack_bytes, start, owned.get(),
                                                   STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr));
  if (handle_ == nullptr) throw std::system_error(errno, std::generic_category());
  std::ignore = owned.release();
}

void Thread::join() const {
  WaitForSingleObject(handle_, INFINITE);
  detach();
}

void Thread::detach() const { CloseHandle(handle_); }

}  // namespace safe_sycl::platform

#endif
