// i8 to i128, with their policy-carrying forms and the policy functions.
#pragma once

#include <cstdint>
#include <safe_numbers/detail/basic_number.hpp>
#include <safe_numbers/policy_functions.hpp>

namespace safe_numbers {

template <class Policy = throwing_policy>
using basic_i8 = basic_number<std::int8_t, Policy>;
template <class Policy = throwing_policy>
using basic_i16 = basic_number<std::int16_t, Policy>;
template <class Policy = throwing_policy>
using basic_i32 = basic_number<std::int32_t, Policy>;
template <class Policy = throwing_policy>
using basic_i64 = basic_number<std::int64_t, Policy>;
template <class Policy = throwing_policy>
using basic_i128 = basic_number<int128_t, Policy>;

using i8 = basic_i8<>;
using i16 = basic_i16<>;
using i32 = basic_i32<>;
using i64 = basic_i64<>;
using i128 = basic_i128<>;

using sat_i8 = basic_i8<saturating_policy>;
using sat_i16 = basic_i16<saturating_policy>;
using sat_i32 = basic_i32<saturating_policy>;
using sat_i64 = basic_i64<saturating_policy>;
using sat_i128 = basic_i128<saturating_policy>;

using strict_i8 = basic_i8<strict_policy>;
using strict_i16 = basic_i16<strict_policy>;
using strict_i32 = basic_i32<strict_policy>;
using strict_i64 = basic_i64<strict_policy>;
using strict_i128 = basic_i128<strict_policy>;

}  // namespace safe_numbers
