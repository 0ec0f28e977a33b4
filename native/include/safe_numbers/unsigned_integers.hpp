// u8 to u128, with their policy-carrying forms and the policy functions.
#pragma once

#include <cstdint>
#include <safe_numbers/detail/basic_number.hpp>
#include <safe_numbers/policy_functions.hpp>

namespace safe_numbers {

template <class Policy = throwing_policy>
using basic_u8 = basic_number<std::uint8_t, Policy>;
template <class Policy = throwing_policy>
using basic_u16 = basic_number<std::uint16_t, Policy>;
template <class Policy = throwing_policy>
using basic_u32 = basic_number<std::uint32_t, Policy>;
template <class Policy = throwing_policy>
using basic_u64 = basic_number<std::uint64_t, Policy>;
template <class Policy = throwing_policy>
using basic_u128 = basic_number<uint128_t, Policy>;

using u8 = basic_u8<>;
using u16 = basic_u16<>;
using u32 = basic_u32<>;
using u64 = basic_u64<>;
using u128 = basic_u128<>;

using sat_u8 = basic_u8<saturating_policy>;
using sat_u16 = basic_u16<saturating_policy>;
using sat_u32 = basic_u32<saturating_policy>;
using sat_u64 = basic_u64<saturating_policy>;
using sat_u128 = basic_u128<saturating_policy>;

using strict_u8 = basic_u8<strict_policy>;
using strict_u16 = basic_u16<strict_policy>;
using strict_u32 = basic_u32<strict_policy>;
using strict_u64 = basic_u64<strict_policy>;
using strict_u128 = basic_u128<strict_policy>;

}  // namespace safe_numbers
