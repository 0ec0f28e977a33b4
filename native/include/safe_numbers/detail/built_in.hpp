// Which built-in number a value of some other type stands for, so that it is judged at that width.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

namespace safe_numbers::detail {

#ifdef __SIZEOF_INT128__
__extension__ using native_int128 = __int128;
__extension__ using native_uint128 = unsigned __int128;

template <class T>
concept native_128 = std::same_as<T, native_int128> || std::same_as<T, native_uint128>;
#else
template <class T>
concept native_128 = false;
#endif

template <class T>
struct exactly {
  static T pick(T);
};

template <class... Types>
struct best_of : exactly<Types>... {
  using exactly<Types>::pick...;
};

using built_ins =
    best_of<bool, char, signed char, unsigned char, short, unsigned short, int, unsigned, long,
            unsigned long, long long, unsigned long long, float, double, long double>;

template <class T>
using built_in_t = decltype(built_ins::pick(std::declval<const T&>()));

// An unscoped enum, or a class with one implicit conversion, such as std::integral_constant.
template <class T>
concept converts_to_built_in =
    (std::is_enum_v<T> || std::is_class_v<T>) && requires { typename built_in_t<T>; };

}  // namespace safe_numbers::detail
