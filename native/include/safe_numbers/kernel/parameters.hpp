// How each kind of kernel parameter is described in the manifest and rebuilt from argument words.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <safe_numbers/kernel/arrays.hpp>

namespace safe_numbers::detail {

struct parameter_info {
  const char* kind;
  const char* type;
  unsigned bytes;
  const void* lower_bound;  // both null unless the type is bounded
  const void* upper_bound;
};

template <class T>
constexpr parameter_info describe_parameter(const char* kind) {
  if constexpr (std::same_as<T, bool>) {
    return {kind, "bool", 1, nullptr, nullptr};
  } else if constexpr (bounded_number<T>) {
    return {kind, name_of<basis_t<T>>.chars, sizeof(T), &T::lower_bound, &T::upper_bound};
  } else {
    return {kind, name_of<basis_t<T>>.chars, sizeof(T), nullptr, nullptr};
  }
}

// A scalar, unless specialised below.
template <class T>
struct parameter {
  static_assert(element<T> || std::same_as<T, bool>,
                "a kernel parameter must be in<T>, out<T>, inout<T>, local<T>, a number or a bool");
  static constexpr std::size_t words = (sizeof(T) + 7) / 8;
  static constexpr bool is_global = false;
  static constexpr bool is_local = false;
  static constexpr parameter_info info = describe_parameter<T>("scalar");

  SAFE_NUMBERS_INLINE static T unpack(const std::uint64_t* word, char* /*local_memory*/) {
    if constexpr (words == 2) {
      return std::bit_cast<T>(uint128_t{word[1], word[0]});
    } else {
      return std::bit_cast<T>(static_cast<unsigned_t<T>>(word[0]));
    }
  }
};

template <class Array, class T, fixed_text Kind>
struct array_parameter {
  static constexpr std::size_t words = 2;
  static constexpr bool is_local = std::same_as<Array, local<T>>;
  static constexpr bool is_global = !is_local;
  static constexpr parameter_info info = describe_parameter<T>(text<Kind>());

  SAFE_NUMBERS_INLINE static Array unpack(const std::uint64_t* word, char* local_memory) {
    if constexpr (is_local) {
      // The first 16 bytes always exist, and the runtime keeps them free if it has room.
      return {reinterpret_cast<T*>(local_memory + word[0]), word[1],
              reinterpret_cast<T*>(local_memory)};
    } else {
#ifdef SAFE_NUMBERS_DETAIL_HOST_KERNELS
      // Unlike one made from an integer, a pointer that was loaded is known to miss `host_mark`.
      return {*reinterpret_cast<T* const*>(word), word[1]};
#else
      // Going through a global pointer spares the device an address-space test at every access.
      using global_pointer = typename sycl::decorated_global_ptr<T>::pointer;
      return {reinterpret_cast<global_pointer>(word[0]), word[1]};
#endif
    }
  }
};

template <class T>
inline constexpr bool is_input = false;
template <class T>
inline constexpr bool is_input<in<T>> = true;

template <class T>
inline constexpr bool is_read = is_input<T>;
template <class T>
inline constexpr bool is_read<inout<T>> = true;

template <class T>
struct parameter<in<T>> : array_parameter<in<T>, T, "in"> {};
template <class T>
struct parameter<out<T>> : array_parameter<out<T>, T, "out"> {};
template <class T>
struct parameter<inout<T>> : array_parameter<inout<T>, T, "inout"> {};
template <class T>
struct parameter<local<T>> : array_parameter<local<T>, T, "local"> {};

}  // namespace safe_numbers::detail
