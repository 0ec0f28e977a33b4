// f32 and f64, whose operations fail when the IEEE 754 result is infinite or NaN. The sat_ forms
// are plain IEEE arithmetic.
#pragma once

#include <safe_numbers/detail/basic_number.hpp>
#include <safe_numbers/policy_functions.hpp>

namespace safe_numbers {

template <class Policy = throwing_policy>
using basic_f32 = basic_number<float, Policy>;
template <class Policy = throwing_policy>
using basic_f64 = basic_number<double, Policy>;

using f32 = basic_f32<>;
using f64 = basic_f64<>;

using sat_f32 = basic_f32<saturating_policy>;
using sat_f64 = basic_f64<saturating_policy>;

}  // namespace safe_numbers
