// Converts between an element type's number and its C++ type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <safe_numbers/detail/rules.hpp>
#include <type_traits>

#include "operations.hpp"

namespace safe_sycl::engine {

using namespace safe_numbers::detail;
using safe_numbers::error_kind;
using safe_numbers::rounding;

namespace raw {
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using u128 = safe_numbers::uint128_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using i128 = safe_numbers::int128_t;
using i256 = integer_t<256, true>;
using i512 = integer_t<512, true>;
using f32 = float;
using f64 = double;
}  // namespace raw

template <class T>
constexpr Type type_of() {
#define SAFE_SYCL_MATCH(name) \
  if (std::is_same_v<T, raw::name>) return Type::name;
  SAFE_SYCL_TYPES(SAFE_SYCL_MATCH)
#undef SAFE_SYCL_MATCH
  return Type::u8;
}

// Calls visit(T{}) with the C++ type that `type` stands for.
template <class Visit>
constexpr auto with_type(Type type, Visit visit) {
  switch (type) {
#define SAFE_SYCL_CASE(name) \
  case Type::name:           \
    return visit(raw::name{});
    SAFE_SYCL_TYPES(SAFE_SYCL_CASE)
#undef SAFE_SYCL_CASE
  }
  __builtin_unreachable();
}

constexpr std::size_t bytes_of(Type type) {
  return with_type(type, [](auto x) { return sizeof x; });
}

constexpr bool is_float(Type type) { return type == Type::f32 || type == Type::f64; }

constexpr const char* name_of_type(Type type) {
  return with_type(type, [](auto x) -> const char* { return name_of<decltype(x)>.chars; });
}

}  // namespace safe_sycl::engine
