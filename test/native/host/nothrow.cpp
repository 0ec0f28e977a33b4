// What cannot throw says so, and what can does not: a wrong noexcept would end the process.

#include <safe_numbers.hpp>

#include "../expect.hpp"

using namespace safe_numbers;

using level = bounded_uint<10, 200>;
using unit = bounded_float<0.0F, 1.0F>;

template <bool Quiet>
struct handler {
  template <class T>
  T on_error(error_kind, T fallback, const char* message) const noexcept(Quiet) {
    if constexpr (!Quiet) throw std::runtime_error(message);
    return fallback;
  }
};

// Each expression has `a` and `b` of the given type.
#define IS_NOEXCEPT(T, ...) \
  [](T& a, T& b) { return (void)a, (void)b, std::bool_constant<noexcept(__VA_ARGS__)>{}; }
#define ANSWER(T, ...) std::invoke_result_t<decltype(IS_NOEXCEPT(T, __VA_ARGS__)), T&, T&>::value
#define NEVER_THROWS(T, ...) static_assert(ANSWER(T, __VA_ARGS__))
#define MAY_THROW(T, ...) static_assert(!ANSWER(T, __VA_ARGS__))

template <class... Results>
void all(Results...) noexcept;

static_assert(noexcept(all(u8{}, u8{std::uint8_t{1}}, u64{1U}, i128{1}, f32{1.0F}, 255_u8,
                           1.0_f64)));
static_assert(!noexcept(u8{1}) && !noexcept(u64{1}) && !noexcept(i64{1.0}) && !noexcept(256_u8));
static_assert(std::is_nothrow_constructible_v<bounded_uint<0, 999>, level> &&
              !std::is_nothrow_constructible_v<level, u8>);
NEVER_THROWS(u16, all(static_cast<unsigned>(a), numeric_cast<i32>(a), numeric_cast<f32>(a)));
MAY_THROW(u16, static_cast<std::uint8_t>(a));
MAY_THROW(u16, numeric_cast<i16>(a));
MAY_THROW(u128, numeric_cast<f32>(a));
MAY_THROW(f64, numeric_cast<f32>(a));
NEVER_THROWS(level, all(u8{a}, static_cast<std::uint8_t>(a), a.to_basis(), a < b, popcount(a)));
NEVER_THROWS(unit, all(f64{a}, a.to_basis(), a <=> b, isnan(a), fpclassify(a)));
MAY_THROW(level, bit_floor(a));
MAY_THROW(level, ++a);
MAY_THROW(unit, a* b);

NEVER_THROWS(u128, all(a == b, a != b, a<b, a <= b, a> b, a >= b, a <=> b, +a));
NEVER_THROWS(u128, all(a& b, a | b, a ^ b, ~a, a &= b, a |= b, a ^= b));
NEVER_THROWS(u32,
             all(has_single_bit(a), bit_width(a), countl_zero(a), countr_one(a), bit_floor(a)));
NEVER_THROWS(u32, all(rotl(a, 1), rotr(a, 1), byteswap(a), bitswap(a), to_be(a), to_le_bytes(a)));
NEVER_THROWS(u32, all(isqrt(a), is_power_10(a), remove_trailing_zeros(a), midpoint(a, b)));
NEVER_THROWS(u32, all(gcd(a, b), abs_diff(a, b), abs(a), from_be_bytes<u32>(to_be_bytes(a))));
NEVER_THROWS(u32, all(to_chars(nullptr, nullptr, a), from_chars(nullptr, nullptr, a)));
MAY_THROW(level, from_chars(nullptr, nullptr, a));
MAY_THROW(u32, from_be_bytes<u32>(std::span<const std::byte>{}));
MAY_THROW(u32, a + b);
MAY_THROW(u32, a >> b);
MAY_THROW(u32, bit_ceil(a));
MAY_THROW(u32, lcm(a, b));
MAY_THROW(i32, gcd(a, b));
MAY_THROW(i32, abs_diff(a, b));
MAY_THROW(i32, -a);
MAY_THROW(f32, abs(a));

NEVER_THROWS(u8, all(saturating_add(a, b), saturating_mul(a, b), saturating_shl(a, b)));
NEVER_THROWS(i8,
             all(overflowing_sub(a, b), checked_add(a, b), checked_div(a, b), strict_mod(a, b)));
NEVER_THROWS(i8, all(widening_mul(a, b), add<overflow_policy::saturate>(a, b)));
NEVER_THROWS(f64, overflowing_div(a, b));
MAY_THROW(u8, saturating_div(a, b));
MAY_THROW(i8, overflowing_mod(a, b));
MAY_THROW(sat_u8, add<overflow_policy::throw_exception>(a, b));

NEVER_THROWS(sat_i8, all(a + b, a *= b, -a, ++a, a--, lcm(a, b), sat_i8{} += b));
NEVER_THROWS(sat_f32, all(a / b, sqrt(a), fma(a, a, b), ldexp(a, 1)));
NEVER_THROWS(strict_u8, all(a / b, a << b, a %= b, mul_div(a, a, b)));
NEVER_THROWS(basic_u8<handler<true>>, all(a / b, ++a));
MAY_THROW(sat_i8, a / b);
MAY_THROW(sat_i8, a %= b);
MAY_THROW(sat_u8, mul_div(a, a, b));
MAY_THROW(sat_u8, next_multiple_of(a, b));
MAY_THROW(strict_u8, ilog2(a));
MAY_THROW(basic_u8<handler<false>>, a + b);

TEST_CASE(forgiving_forms_still_throw_where_they_have_no_answer) {
  EXPECT_THROWS("domain: Unsigned u8 division by zero", saturating_div(1_u8, 0_u8));
  EXPECT_THROWS("domain: Unsigned u8 modulo by zero", overflowing_mod(1_u8, 0_u8));
  EXPECT_THROWS("domain: Unsigned u8 division by zero", div_ceil(sat_u8{1}, sat_u8{0}));
  EXPECT_THROWS("runtime: Underflow detected in u8 decrement", --basic_u8<handler<false>>{});
}
