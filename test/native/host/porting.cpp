// What programs written for Boost.SafeNumbers expect beyond the arithmetic.

// clang-format off
#include <safe_numbers/functional.hpp>
#include <safe_numbers/bounded_floats.hpp>
// clang-format on

#if !SAFE_NUMBERS_HAS_BOUNDED_FLOAT
#error "code under this guard would vanish"
#endif
static_assert(std::is_invocable_v<std::hash<safe_numbers::f32>, safe_numbers::f32>);

#include <atomic>
#include <iomanip>
#include <safe_numbers.hpp>
#include <sstream>

#include "../expect.hpp"

using namespace safe_numbers;

using level = bounded_uint<10, 200>;
using unit = bounded_float<0.0F, 1.0F>;

SAFE_NUMBERS_HOST_DEVICE constexpr u8 twice(u8 x) { return x + x; }
static_assert(twice(2_u8) == 4_u8);

static_assert(std::same_as<basic_u8<throwing>, u8> && std::same_as<basic_i8<saturating>, sat_i8> &&
              std::same_as<basic_u64<strict>, strict_u64>);
static_assert(std::same_as<u8::error_policy, throwing> &&
              std::same_as<sat_f32::error_policy, saturating>);
static_assert(std::same_as<level::basis_type, u8> && std::same_as<unit::basis_type, f32> &&
              std::same_as<bounded_int<-129, 0>::basis_type, i16> &&
              std::same_as<u8::basis_type, std::uint8_t>);
static_assert(unit{0.5F}.to_basis() == 0.5_f32 && level{20}.to_basis() == 20_u8);

TEST_CASE(the_basis_of_a_bounded_type_is_checked) {
  using S = bounded_uint<0U, 255U>::basis_type;
  EXPECT_THROWS("overflow: Overflow detected in u8 addition", S{255U} + S{1U});
  EXPECT(static_cast<S>(level{S{20U}}) == S{20U});
}

template <class T>
concept changeable = requires(T x) { x += u8{}; } || requires(T x) { ++x; };
static_assert(changeable<u8> && !changeable<const u8> && !changeable<std::atomic<u8>&>);

TEST_CASE(temporaries_can_be_modified) {
  EXPECT(++u8{1} == 2_u8 && u8{1} --== 1_u8 && (u8{1} += 2_u8) == 3_u8 && --level{11} == level{10});
  EXPECT(((unit{0.5F} *= unit{0.5F}) += unit{0.5F}) == unit{0.75F});
  EXPECT_THROWS("overflow: Overflow detected in u8 increment", ++u8{255});
  EXPECT_THROWS("underflow: Underflow detected in u8 subtraction", u8{1} -= 2_u8);
}

enum plain { twenty = 20, too_many = 300 };
enum small : std::int8_t { minus_one = -1 };
enum class scoped { one };

static_assert(u8{twenty} == 20_u8 && i128{minus_one} == -1_i128 && level{twenty} == level{20});
static_assert(u8{std::integral_constant<int, 7>{}} == 7_u8 && uint128_t{twenty} == 20);
static_assert(numeric_cast<f32>(twenty) == 20.0_f32 && noexcept(i8{minus_one}));
static_assert(!std::constructible_from<u8, scoped> &&
              !std::constructible_from<u8, std::true_type> &&
              !std::constructible_from<level, std::true_type> &&
              !std::constructible_from<f32, plain> && !std::convertible_to<plain, u8>);

TEST_CASE(what_converts_to_a_built_in_is_checked_as_that_built_in) {
  EXPECT_THROWS("domain: Overflow in i32 to u8 conversion", u8{too_many});
  EXPECT_THROWS("domain: Underflow in i8 to u64 conversion", u64{minus_one});
  EXPECT_THROWS("domain: bounded_uint value out of range",
                level{std::integral_constant<long, 276>{}});
  const std::atomic<float> shared{1.5F};
  EXPECT(f32{shared} == 1.5_f32 && ldexp(1.0_f32, minus_one) == 0.5_f32);
}

template <class Base>
struct derived : Base {
  using Base::Base;
};

template <class A, class B>
concept addable = requires(A a, B b) { saturating_add(a, b); };
static_assert(addable<derived<u8>, u8> && !addable<derived<u8>, u16> &&
              !addable<derived<u8>, plain>);

TEST_CASE(a_derived_class_counts_as_its_safe_type) {
  derived<u8> x{200};
  static_assert(noexcept(checked_add(x, x)) && !noexcept(lcm(x, x)));
  EXPECT(x - x == 0_u8 && ++x == 201_u8 && (x -= 1_u8) == 200_u8 && u8{x} == x);
  EXPECT(saturating_add(x, x) == 255_u8 && !checked_sub(1_u8, x) && gcd(x, 30_u8) == 10_u8);
  EXPECT(add<overflow_policy::widen>(x, x) == 400_u16 && mul_div(x, 3_u8, x) == 3_u8);
  EXPECT(popcount(x) == 3 && rotl(x, 1) == 145_u8 && ilog10(x) == 2 && ilog(x, 3_u8) == 4);
  EXPECT(to_be(x) == x && to_le_bytes(x)[0] == std::byte{200} && abs(x) == x);
  EXPECT(numeric_cast<i16>(x) == 200_i16 && level{x} == level{200});
  EXPECT(u16{derived<level>{20}} == 20_u16 && popcount(derived<level>{20}) == 2);
  EXPECT_THROWS("overflow: Overflow detected in u8 bit_ceil", bit_ceil(x));

  const derived<f64> y{2.25};
  EXPECT(sqrt(y) == 1.5_f64 && abs(y) == y && fma(y, 4.0_f64, y) == 11.25_f64 && !isless(y, y));
  EXPECT(numeric_cast<int>(y, rounding::ceiling) == 3 && fpclassify(y) == FP_NORMAL);

  char text[8] = {};
  derived<f64> back;
  from_chars(text, to_chars(text, text + 7, y).ptr, back);
  from_chars(text, to_chars(text, text + 7, x, 16).ptr, x, 13);
  EXPECT(back == y && x == 164_u8);
  std::stringstream stream;
  EXPECT(stream << x << " 9" && stream >> back >> x && back == 164.0_f64 && x == 9_u8);
}

TEST_CASE(functions_can_still_be_named_with_their_type) {
  const auto count = popcount<u8>;
  EXPECT(count(7_u8) == 3 && saturating_add<u8>(derived<u8>{255}, {}) == 255_u8);
}

TEST_CASE(wide_streams_work_as_narrow_ones_do) {
  std::wstringstream text;
  text << 65_u8 << L' ' << 1.5_f32 << L' ' << level{10} << L' ' << int128_t{-7} << L' '
       << std::internal << std::setfill(L'0') << std::setw(5) << -12_i128 << L" 300";
  EXPECT(text.str() == L"65 1.5 10 -7 -0012 300");
  u8 a;
  f32 b;
  level c{20};
  int128_t d = 0;
  i128 e;
  EXPECT(text >> a >> b >> c >> d >> e && !(text >> a));
  EXPECT(a == 65_u8 && b == 1.5_f32 && c == level{10} && d == -7 && e == -12_i128);

  // The low byte of this letter is the digit 1.
  std::wistringstream letter{L"2\u0131"};
  EXPECT(letter >> a && a == 2_u8 && letter.peek() == 0x131);
  EXPECT_THROWS("domain: Attempting to construct negative value with unsigned safe integer",
                std::wistringstream{L"-1"} >> a);
}

template <class D, class P = typename D::param_type, class T = typename D::result_type>
concept distribution = std::regular<D> && std::regular<P> && std::constructible_from<D, P> &&
                       std::same_as<typename P::distribution_type, D> &&
                       requires(D d, const D x, P p, std::mt19937 g, std::wiostream& stream) {
                         d.reset();
                         d.param(p);
                         { x.param() } -> std::same_as<P>;
                         { d(g) } -> std::same_as<T>;
                         { d(g, p) } -> std::same_as<T>;
                         { x.min() } -> std::same_as<T>;
                         { x.max() } -> std::same_as<T>;
                         { stream << x } -> std::same_as<std::wostream&>;
                         { stream >> d } -> std::same_as<std::wistream&>;
                       };
static_assert(distribution<uniform_int_distribution<i128>> &&
              distribution<uniform_int_distribution<level>>);

TEST_CASE(a_distribution_takes_its_parameters_for_one_draw_or_for_good) {
  using dice = uniform_int_distribution<i8>;
  std::mt19937 engine{1};
  dice die{1_i8, 6_i8};
  const dice::param_type only{-9_i8, -9_i8};
  EXPECT(die(engine, only) == -9_i8 && die.param() == dice::param_type{1_i8, 6_i8});
  die.param(only);
  EXPECT(die(engine) == -9_i8 && die == dice{only} && die != dice{});
  EXPECT_THROWS("invalid_argument: uniform_int_distribution requires min <= max",
                dice::param_type{2_i8, 1_i8});
}

TEST_CASE(a_distribution_survives_a_stream_and_leaves_its_flags_alone) {
  const uniform_int_distribution written{level{20}, level{30}};
  uniform_int_distribution<level> read;
  std::stringstream text;
  text << std::hex << std::noskipws << std::setfill('*') << std::setw(9);
  const auto flags = text.flags();
  EXPECT(text << written && text >> read && read == written && text.flags() == flags);
  EXPECT_TEXT(text.str(), "20 30");
  for (const char* bad : {"30 20", "9 20", "20 201", "-1 20", "20", "x"}) {
    EXPECT(!(std::istringstream{bad} >> read) && read == written);
  }
}
