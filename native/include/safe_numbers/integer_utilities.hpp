// Roots, powers, logarithms and multiples, exact at every width.
#pragma once

#include <safe_numbers/detail/define_function.hpp>
#include <safe_numbers/detail/rules/multiples.hpp>
#include <safe_numbers/detail/rules/powers.hpp>
#include <safe_numbers/signed_integers.hpp>
#include <safe_numbers/unsigned_integers.hpp>

namespace safe_numbers {

SAFE_NUMBERS_DETAIL_FUNCTION_1(safe_integer, abs)
SAFE_NUMBERS_DETAIL_FUNCTION_2(safe_integer, abs_diff)
SAFE_NUMBERS_DETAIL_FUNCTION_2(safe_integer, div_ceil)
SAFE_NUMBERS_DETAIL_FUNCTION_2(safe_integer, next_multiple_of)
SAFE_NUMBERS_DETAIL_FUNCTION_1(plain_unsigned, isqrt)
SAFE_NUMBERS_DETAIL_FUNCTION_2(plain_unsigned, ipow)
SAFE_NUMBERS_DETAIL_QUERY_1(plain_unsigned, is_power_2)
SAFE_NUMBERS_DETAIL_QUERY_1(plain_unsigned, is_power_10)
SAFE_NUMBERS_DETAIL_MEASURE(plain_unsigned, int, ilog2)
SAFE_NUMBERS_DETAIL_MEASURE(plain_unsigned, int, ilog10)

// 1200 gives {.trimmed_number = 12, .number_of_removed_zeros = 2}, both built-ins.
SAFE_NUMBERS_DETAIL_QUERY_1(plain_unsigned, remove_trailing_zeros)

template <detail::plain_unsigned T>
[[nodiscard]] SAFE_NUMBERS_INLINE constexpr int ilog(T x, T base, location where = {}) {
  return detail::apply_checked<detail::rules::ilog>(where, detail::raw_of(x), detail::raw_of(base));
}
SAFE_NUMBERS_DETAIL_STAND_INS_2(plain_unsigned, ilog, LOCATED)

}  // namespace safe_numbers
