// What std::format and {fmt} share: a safe number is formatted as the built-in that it stores.
#pragma once

#include <safe_numbers/detail/safe_type.hpp>

namespace safe_numbers::detail {

template <class T>
concept formatted_number = safe_number<T> || (is_wide<T> && sizeof(T) == 16);

template <class Basis>
using formatted_as =
    std::conditional_t<is_wide<Basis>,
                       std::conditional_t<is_signed<Basis>, native_int128, native_uint128>, Basis>;

template <class T, template <class...> class Formatter, class Char>
struct forwarding_formatter : Formatter<formatted_as<basis_t<T>>, Char> {
  using built_in = formatted_as<basis_t<T>>;

  template <class Context>
  auto format(T value, Context& context) const {
    return Formatter<built_in, Char>::format(std::bit_cast<built_in>(value), context);
  }
};

}  // namespace safe_numbers::detail
