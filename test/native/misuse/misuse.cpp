// Each line that ends in a comment must be refused with that text, and no other line may be.

#include <safe_numbers.hpp>

using namespace safe_numbers;

using level = bounded_uint<10, 200>;
struct not_a_handler {};

void construction() {
  u8 from_bool{true};            // no matching constructor
  u8 implicit = 1;               // no viable conversion
  u8 too_large{300};             // does not fit
  u32 negative{-1};              // does not fit
  u16 from_narrower{1_u8};       // no matching constructor
  f32 from_double{1.0};          // no matching constructor
  f64 from_int{1};               // no matching constructor
  f64 from_f32{1.0_f32};         // no matching constructor
  u128 two_halves{1, 0};         // no matching constructor
  level smuggled{{}, 5};         // no matching constructor
  level unset;                   // no matching constructor
  level bounded_bool{true};      // no matching constructor
  strict_u8 other_policy{1_u8};  // no matching constructor
}

void conversion() {
  unsigned implicit = 1_u32;                       // no viable conversion
  (void)static_cast<int>(1_u8);                    // no matching conversion
  (void)static_cast<unsigned>(1_i8);               // no matching conversion
  (void)static_cast<float>(1_i64);                 // no matching conversion
  (void)static_cast<double>(1.0_f32);              // no matching conversion
  (void)static_cast<bool>(1_u8);                   // no matching conversion
  (void)numeric_cast<bool>(1_u8);                  // no matching function
  (void)numeric_cast<u8>(1_u16, rounding::floor);  // no matching function
}

void mixing() {
  (void)(1_u8 + 1_u16);                           // invalid operands
  (void)(1_u8 * 1_i8);                            // invalid operands
  (void)(1_u32 + 1U);                             // invalid operands
  (void)(1 - 1_i32);                              // invalid operands
  (void)(1_u8 == 1_u16);                          // invalid operands
  (void)(1_u8 < 1);                               // invalid operands
  (void)(1_u8 << 1);                              // invalid operands
  (void)(1_u8 + sat_u8{1});                       // invalid operands
  (void)(1.0_f32 + 1.0_f64);                      // invalid operands
  (void)(level{10} + bounded_uint<10, 201>{10});  // invalid operands
  (void)(level{10} + 1_u8);                       // invalid operands
  (void)gcd(1_u8, 1_u16);                         // no matching function
  (void)ipow(2_u8, 2);                            // no matching function
}

void missing_operations(f32 real, level bounded) {
  (void)-1_u8;                                           // invalid argument type
  (void)~1_i8;                                           // invalid argument type
  (void)(1_i8 << 1_i8);                                  // invalid operands
  (void)(1_i8 & 1_i8);                                   // invalid operands
  (void)(real % real);                                   // invalid operands
  ++real;                                                // cannot increment
  (void)(bounded | bounded);                             // invalid operands
  bounded %= bounded;                                    // no viable overloaded
  (void)widening_mul(1_u128, 1_u128);                    // no matching function
  (void)sub<overflow_policy::widen>(1_u8, 1_u8);         // no matching function
  (void)saturating_shl(1_i8, 1_i8);                      // no matching function
  (void)saturating_add(real, real);                      // no matching function
  (void)checked_add(bounded, bounded);                   // no matching function
  (void)from_be_bytes<u32>(std::array<std::byte, 3>{});  // no matching function
}

constexpr auto sum = 255_u8 + 1_u8;             // fails_in_a_constant_expression
constexpr auto quotient = 1_i32 / 0_i32;        // fails_in_a_constant_expression
constexpr auto literal = 256_u8;                // fails_in_a_constant_expression
constexpr auto outside = level{9};              // fails_in_a_constant_expression
constexpr auto ended = strict_sub(0_u8, 1_u8);  // constant expression
auto huge = 1e39_f32;                           // constant expression

auto equal_bounds = sizeof(bounded_uint<5, 5>);                  // must be below the upper bound
auto negative_bound = sizeof(bounded_uint<-1, 5>);               // holds both bounds
auto bool_bound = sizeof(bounded_uint<false, true>);             // and not bool
auto mixed_bounds = sizeof(bounded_float<0.0F, 1.0>);            // both float or both double
auto nan_bound = sizeof(bounded_float<0.0, __builtin_nan("")>);  // cannot be NaN
auto strict_float = sizeof(basic_f32<strict_policy>);            // a policy is
auto bad_handler = sizeof(basic_u8<not_a_handler>);              // a policy is
