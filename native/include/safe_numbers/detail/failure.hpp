// What went wrong and where, in a form that host and device share.
#pragma once

#include <cstdint>
#include <safe_numbers/detail/config.hpp>
#include <stdexcept>
#include <string>

namespace safe_numbers {

// Built kernel packs store these numbers: add at the end, never renumber.
enum class error_kind : std::uint8_t {
  unknown,           // std::runtime_error
  overflow,          // std::overflow_error
  underflow,         // std::underflow_error
  invalid_argument,  // std::invalid_argument
  domain,            // std::domain_error, as are the three below
  divide_by_zero,
  nan_operation,
  invalid_operation,
};

// As a defaulted last parameter, `location where = {}`, this is the caller's own file and line.
struct location {
  const char* file;
  unsigned line;

  // The tag keeps a stray 0 from passing for a file name, as in u128{1, 0}.
  struct caller {};
  constexpr location(caller /*tag*/ = {}, const char* file_name = __builtin_FILE(),
                     unsigned line_number = __builtin_LINE()) noexcept
      : file(file_name), line(line_number) {}
};

namespace detail {

// An operator has no room for a defaulted parameter, so its operand is converted to this instead.
template <class T>
struct located {
  T value;
  location where;

  constexpr located(T operand, location caller = {}) noexcept : value(operand), where(caller) {}
};

// The operand that an operator changes, which may be a temporary. Unlike a parameter of type T&&,
// it refuses what merely converts to T, such as a std::atomic, whose copy would take the change.
template <class T>
struct modified {
  T& value;
  location where;

  constexpr modified(T& operand, location caller = {}) noexcept : value(operand), where(caller) {}
  constexpr modified(T&& operand, location caller = {}) noexcept : value(operand), where(caller) {}
};

struct failure {
  error_kind kind;
  const char* message;
};

[[noreturn]] inline void throw_as(error_kind kind, const std::string& message) {
  switch (kind) {
    case error_kind::overflow:
      throw std::overflow_error(message);
    case error_kind::underflow:
      throw std::underflow_error(message);
    case error_kind::invalid_argument:
      throw std::invalid_argument(message);
    case error_kind::domain:
    case error_kind::divide_by_zero:
    case error_kind::nan_operation:
    case error_kind::invalid_operation:
      throw std::domain_error(message);
    case error_kind::unknown:
      break;
  }
  throw std::runtime_error(message);
}

}  // namespace detail
}  // namespace safe_numbers
