// Floats confined to Lo..Hi inclusive, and never NaN. The type of the bounds is the type stored:
//
//   using probability = bounded_float<0.0f, 1.0f>;
#pragma once

#include <safe_numbers/detail/basic_bounded.hpp>
#include <safe_numbers/floats.hpp>

namespace safe_numbers {

template <auto Lo, auto Hi>
using bounded_float = basic_bounded<detail::family::floating, Lo, Hi>;

}  // namespace safe_numbers
