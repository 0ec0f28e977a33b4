// Construction, conversion, policies and bounds. The arithmetic itself is held against the model.

#include <sys/wait.h>
#include <unistd.h>

#include <safe_numbers.hpp>
#include <unordered_set>

#include "../expect.hpp"

using namespace safe_numbers;
using expect::at_run_time;

using level = bounded_uint<10, 200>;
using offset = bounded_int<-100, 50>;
using unit = bounded_float<0.0F, 1.0F>;
constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

template <class T, class Basis>
constexpr bool is_just = std::is_trivially_copyable_v<T> && sizeof(T) == sizeof(Basis) &&
                         std::same_as<typename T::raw_type, Basis> &&
                         !std::convertible_to<Basis, T> && !std::convertible_to<T, Basis>;

static_assert(is_just<u8, std::uint8_t> && is_just<sat_i128, int128_t> && is_just<f64, double>);
static_assert(is_just<level, std::uint8_t> && is_just<bounded_uint<0, 256>, std::uint16_t>);
static_assert(is_just<bounded_int<-129, 0>, std::int16_t> && is_just<unit, float>);
static_assert(is_just<bounded_int<0, ~0ULL>, int128_t>);
static_assert(u32{} == 0_u32 && f32{} == 0.0_f32 && !std::default_initializable<level>);
static_assert(200_u8 + 55_u8 == std::numeric_limits<u8>::max());
static_assert(saturating_add(200_u8, 100_u8) == 255_u8);
static_assert(mul_div(~0_u128, ~0_u128, ~0_u128) == ~0_u128);
static_assert(1.5_f64 * 2.0_f64 == 3.0_f64 && level{20} + level{30} == level{50});

TEST_CASE(construction_checks_the_source_at_its_own_width) {
  EXPECT(u8{at_run_time(255)} == 255_u8);
  EXPECT(i64{at_run_time(-3.0)} == -3_i64);
  EXPECT(u64{at_run_time(5LL)} == 5_u64);
  EXPECT_THROWS("domain: Overflow in i32 to u8 conversion", u8{at_run_time(300)});
  EXPECT_THROWS("domain: Underflow in i32 to u32 conversion", u32{at_run_time(-1)});
  EXPECT_THROWS("domain: Fraction lost in f64 to i32 conversion", i32{at_run_time(3.9)});
}

TEST_CASE(casts_to_built_ins_check_the_range) {
  EXPECT(static_cast<std::uint8_t>(255_u16) == 255);
  EXPECT(static_cast<int128_t>(-5_i8) == -5);
  EXPECT(static_cast<float>(1.5_f32) == 1.5F);
  EXPECT(numeric_cast<unsigned>(5_i128) == 5U);
  EXPECT_THROWS("domain: Overflow in u16 to u8 conversion", static_cast<std::uint8_t>(256_u16));
  EXPECT_THROWS("domain: Underflow in i128 to i8 conversion", static_cast<std::int8_t>(-129_i128));
}

TEST_CASE(assignments_act_as_their_operators) {
  u8 x{7};
  EXPECT((x += 5_u8) == 12_u8 && (x -= 2_u8) == 10_u8 && (x *= 9_u8) == 90_u8);
  EXPECT((x /= 4_u8) == 22_u8 && (x %= 8_u8) == 6_u8 && (x <<= 3_u8) == 48_u8);
  EXPECT((x >>= 1_u8) == 24_u8 && (x |= 3_u8) == 27_u8 && (x &= 14_u8) == 10_u8);
  EXPECT((x ^= 3_u8) == 9_u8 && x++ == 9_u8 && x-- == 10_u8 && +x == 9_u8);
}

TEST_CASE(a_failed_assignment_changes_nothing) {
  u8 x{255};
  EXPECT_THROWS("overflow: Overflow detected in u8 addition", x += 1_u8);
  EXPECT_THROWS("overflow: Overflow detected in u8 increment", x++);
  EXPECT(x == 255_u8);
}

TEST_CASE(bounded_integers_stay_in_bounds) {
  EXPECT_THROWS("domain: bounded_uint value out of range", level{300});
  EXPECT_THROWS("domain: bounded_uint value out of range", level{9_u64});
  EXPECT_THROWS("domain: bounded_uint value out of range", level{bounded_uint<0, 999>{300}});
  EXPECT_THROWS("domain: bounded_int value out of range", -offset{-51});
  EXPECT_THROWS("domain: Fraction lost in f64 to u8 conversion", level{20.5});
  EXPECT_THROWS("domain: bounded_uint value out of range",
                numeric_cast<level>(9.5, rounding::floor));
  EXPECT(numeric_cast<level>(9.5, rounding::ceiling) == level{10});

  level top{200};
  EXPECT_THROWS("domain: bounded_uint increment result out of range", ++top);
  EXPECT(--top == level{199} && (top -= level{99}) == level{100});
  bounded_int<-128, 0> bottom{-128};
  EXPECT_THROWS("underflow: bounded_int decrement underflow", bottom--);
}

TEST_CASE(bounded_integers_convert_to_plain_ones) {
  EXPECT(u64{level{20}} == 20_u64 && static_cast<int>(offset{-7}) == -7);
  EXPECT_THROWS("domain: bounded_uint conversion overflow", u8{bounded_uint<0, 999>{300}});
  EXPECT_THROWS("domain: bounded_int conversion overflow",
                static_cast<std::int8_t>(bounded_int<-999, 0>{-300}));
}

TEST_CASE(bounded_functions_judge_only_their_result) {
  EXPECT(div_ceil(level{200}, level{10}) == level{20});
  EXPECT(popcount(level{15}) == 4 && countl_zero(level{15}) == 4);
  EXPECT_THROWS("domain: bounded_uint value out of range", abs_diff(level{20}, level{21}));
  EXPECT_THROWS("domain: bounded_uint value out of range", bit_floor(level{15}));
  EXPECT_THROWS("overflow: Overflow detected in u8 bit_ceil", bit_ceil(level{129}));
}

TEST_CASE(bounded_floats_are_checked_before_they_are_rounded) {
  using any_float = bounded_float<-infinity, infinity>;
  EXPECT(unit{0.1} == unit{0.1F} && f64{unit{0.5F}} == 0.5_f64);
  EXPECT_THROWS("domain: bounded_float value out of range", unit{1.0 + 1e-12});
  EXPECT_THROWS("domain: bounded_float NaN value", any_float{not_a_number});
  EXPECT_THROWS("domain: bounded_float NaN value", unit{-double{not_a_number}});
  EXPECT_THROWS("overflow: bounded_float narrowing conversion overflow", any_float{1e300});
  EXPECT_THROWS("overflow: bounded_float narrowing conversion overflow",
                f32{bounded_float<0.0, 1e301>{1e300}});
  EXPECT_THROWS("overflow: Overflow detected in f32 addition",
                any_float{infinity} + any_float{1.0F});
  unit x{0.75F};
  EXPECT_THROWS("domain: bounded_float value out of range", x += x);
  EXPECT((x *= x) == unit{0.5625F});
}

TEST_CASE(generic_functions_follow_their_policy) {
  using enum overflow_policy;
  EXPECT_THROWS("overflow: Overflow detected in u8 addition", add<throw_exception>(200_u8, 100_u8));
  EXPECT(sub<saturate>(1_u8, 2_u8) == 0_u8 && shl<saturate>(3_u8, 7_u8) == 255_u8);
  EXPECT(mul<overflow_tuple>(16_u8, 17_u8) == std::pair{16_u8, true});
  EXPECT(!div<checked>(1_i8, 0_i8) && shr<checked>(4_u8, 1_u8) == 2_u8);
  EXPECT(mod<strict>(7_i8, 4_i8) == 3_i8 && mul<widen>(-100_i8, 100_i8) == -10'000_i16);
}

TEST_CASE(saturating_types_stop_at_the_limit) {
  sat_u8 x{255};
  EXPECT(++x == sat_u8{255} && x * x == x && ipow(sat_u8{2}, sat_u8{9}) == x);
  EXPECT(-sat_i8{-128} == sat_i8{127} && sat_i8{-100} - sat_i8{100} == sat_i8{-128});
  EXPECT(sat_f32{3e38F} + sat_f32{3e38F} == sat_f32{infinity});
  EXPECT(isnan(sat_f64{0.0} / sat_f64{0.0}));
  EXPECT_THROWS("domain: Unsigned u8 modulo by zero", x % sat_u8{0});
}

template <class Action>
int exit_status_of(Action action) {
  if (fork() == 0) {
    (void)action();
    _exit(0);
  }
  int status = 0;
  wait(&status);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST_CASE(strict_operations_end_the_process_silently) {
  EXPECT(exit_status_of([] { return strict_add(255_u8, 0_u8); }) == 0);
  EXPECT(exit_status_of([] { return strict_add(255_u8, 1_u8); }) == 1);
  EXPECT(exit_status_of([] { return strict_div(1_i64, 0_i64); }) == 1);
  EXPECT(exit_status_of([] { return strict_u16{0} - strict_u16{1}; }) == 1);
}

struct remember {
  static inline error_kind kind;
  static inline std::string message;

  template <class T>
  T on_error(error_kind what, T fallback, const char* text) const {
    kind = what;
    message = text;
    return fallback;
  }
};

struct answer_42 {
  constexpr std::uint8_t on_error(error_kind, std::uint8_t, const char*) const { return 42; }
};

static_assert(basic_u8<answer_42>{0} - basic_u8<answer_42>{1} == basic_u8<answer_42>{42});

TEST_CASE(a_handler_gets_the_kind_a_fallback_and_the_message) {
  using byte = basic_u8<remember>;
  using real = basic_f32<remember>;
  EXPECT(byte{1} + byte{1} == byte{2} && remember::message.empty());
  EXPECT(byte{200} + byte{100} == byte{44} && remember::kind == error_kind::overflow);
  EXPECT_TEXT(remember::message, "Overflow detected in u8 addition");
  EXPECT(byte{7} / byte{0} == byte{7} && remember::kind == error_kind::divide_by_zero);
  EXPECT(byte{1} << byte{9} == byte{2} && byte{8} >> byte{10} == byte{2});
  EXPECT(isnan(real{not_a_number} + real{1.0F}) && remember::kind == error_kind::nan_operation);
  EXPECT(isnan(real{0.0F} / real{0.0F}) && remember::kind == error_kind::invalid_operation);
}

TEST_CASE(limits_are_those_of_the_storage_or_the_bounds) {
  using std::numeric_limits;
  EXPECT(numeric_limits<i8>::min() == i8{-128} && !numeric_limits<u8>::is_modulo);
  EXPECT(numeric_limits<u128>::max() == ~0_u128 && numeric_limits<i128>::digits == 127);
  EXPECT(numeric_limits<i128>::is_signed && numeric_limits<u128>::digits10 == 38);
  EXPECT(numeric_limits<f32>::epsilon() == f32{0x1p-23F} && isinf(numeric_limits<f64>::infinity()));
  EXPECT(numeric_limits<level>::min() == level{10} && numeric_limits<level>::max() == level{200});
  EXPECT(numeric_limits<offset>::lowest() == offset{-100} &&
         numeric_limits<unit>::min() == unit{0.0F});
  EXPECT(!numeric_limits<unit>::has_infinity && !numeric_limits<unit>::has_quiet_NaN);
}

TEST_CASE(hashes_are_those_of_the_built_in) {
  EXPECT(std::hash<i32>{}(-5_i32) == std::hash<int>{}(-5));
  EXPECT(std::hash<unit>{}(unit{0.5F}) == std::hash<float>{}(0.5F));
  EXPECT(std::hash<u128>{}(1_u128) != std::hash<u128>{}(1_u128 << 64_u128));
  EXPECT(std::unordered_set{1_u128, 2_u128, 1_u128}.size() == 2);
}

TEST_CASE(fpclassify_gives_the_macros_of_the_c_library) {
  EXPECT(fpclassify(f32{not_a_number}) == FP_NAN && fpclassify(f32{-infinity}) == FP_INFINITE);
  EXPECT(fpclassify(0.0_f64) == FP_ZERO && fpclassify(f64{5e-324}) == FP_SUBNORMAL);
  EXPECT(fpclassify(unit{1.0F}) == FP_NORMAL);
}
