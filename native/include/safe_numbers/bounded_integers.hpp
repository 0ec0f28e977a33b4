// Integers confined to Lo..Hi inclusive, stored in the narrowest type that holds both bounds:
//
//   using percent = bounded_uint<0, 100>;
//   percent{60} + percent{50};  // throws std::domain_error
#pragma once

#include <safe_numbers/detail/basic_bounded.hpp>
#include <safe_numbers/signed_integers.hpp>
#include <safe_numbers/unsigned_integers.hpp>

namespace safe_numbers {

template <auto Lo, auto Hi>
using bounded_uint = basic_bounded<detail::family::unsigned_integer, Lo, Hi>;
template <auto Lo, auto Hi>
using bounded_int = basic_bounded<detail::family::signed_integer, Lo, Hi>;

}  // namespace safe_numbers
