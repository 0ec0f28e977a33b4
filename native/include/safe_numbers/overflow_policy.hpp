// What happens when an operation fails: chosen for one call, or carried by the type.
#pragma once

#include <cstdint>

namespace safe_numbers {

// For the generic functions: add<overflow_policy::saturate>(a, b).
enum class overflow_policy : std::uint8_t {
  throw_exception,
  saturate,
  overflow_tuple,
  checked,
  strict,
  widen,
};

// For the types: basic_u8<saturating_policy> is sat_u8. Any other argument is a handler, an empty
// class whose answer replaces the result of a failed operation:
//
//   struct wrap {
//     template <class T>
//     constexpr T on_error(error_kind, T fallback, const char* message) const { return fallback; }
//   };
struct throwing_policy {};
struct saturating_policy {};
struct strict_policy {};

using throwing = throwing_policy;
using saturating = saturating_policy;
using strict = strict_policy;

}  // namespace safe_numbers
