// What programs written for Boost.SafeNumbers expect beyond the arithmetic.

// clang-format off
#include <safe_numbers/functional.hpp>
#include <safe_numbers/bounded_floats.hpp>
// clang-format on

#if !SAFE_NUMBERS_HAS_BOUNDED_FLOAT
#error "code under this guard would vanish"
#endif
static_assert(std::is_invocable_v<std::hash<safe_numbers::f32>, safe_numbers::f32>);

#include <algorithm>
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
                         { stream << p } -> std::same_as<std::wostream&>;
                         { stream >> p } -> std::same_as<std::wistream&>;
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

__extension__ using native_signed = __int128;
__extension__ using native_unsigned = unsigned __int128;

static_assert(distribution<uniform_int_distribution<>> &&
              distribution<uniform_int_distribution<int128_t>> &&
              distribution<uniform_int_distribution<native_unsigned>>);
static_assert(std::same_as<decltype(uniform_int_distribution{1L, 6L})::result_type, long>);

template <class T>
concept drawable = requires { typename uniform_int_distribution<T>; };
static_assert(drawable<char> && !drawable<bool> && !drawable<double> && !drawable<f32>);

// `Streamed` is a distribution or its param_type.
template <class Streamed>
void expect_round_trip(const Streamed& written, const std::string& wanted) {
  Streamed read;
  std::stringstream text;
  text << std::hex << std::showpos << std::noskipws << std::setfill('*') << std::setprecision(3)
       << std::setw(99);
  const auto flags = text.flags();
  EXPECT(read != written && text << written && text >> read && read == written);
  EXPECT(text.flags() == flags && text.fill() == '*' && text.precision() == 3);
  EXPECT_TEXT(text.str(), wanted);
}

template <class Streamed>
void expect_refused(const Streamed& before, std::initializer_list<const char*> texts) {
  for (const char* bad : texts) {
    Streamed read = before;
    std::istringstream text{bad};
    const auto flags = (text >> std::hex).flags();
    EXPECT((text >> read).fail() && !text.bad() && read == before && text.flags() == flags);
  }
}

TEST_CASE(a_distribution_and_its_parameters_survive_a_stream_and_leave_its_format_alone) {
  const auto both = [](auto low, auto high, const char* wanted) {
    const uniform_int_distribution written{low, high};
    expect_round_trip(written, wanted);
    expect_round_trip(written.param(), wanted);
  };
  both(level{20}, level{30}, "20 30");
  both(-128_i16, 65_i16, "-128 65");
  both(std::int8_t{-128}, std::int8_t{65}, "-128 65");
  both(-(int128_t{1} << 64), int128_t{7}, "-18446744073709551616 7");
  both(native_unsigned{1}, ~native_unsigned{0}, "1 340282366920938463463374607431768211455");

  std::wstringstream wide{L"3 4"};
  uniform_int_distribution<u8>::param_type ends;
  EXPECT(wide >> ends && ends.a() == 3_u8 && ends.b() == 4_u8);
  EXPECT((std::wostringstream{} << ends).str() == L"3 4");
}

TEST_CASE(text_that_is_no_interval_sets_failbit_and_changes_nothing) {
  const uniform_int_distribution levels{level{40}, level{50}};
  const auto bad = {"30 20", "9 20", "20 201", "-1 20", "20", "20 x", "x", ""};
  expect_refused(levels, bad);
  expect_refused(levels.param(), bad);
  expect_refused(uniform_int_distribution<signed char>::param_type{1, 2},
                 {"-129 0", "0 128", "0 -1"});
}

// Draws from the three lowest values of T, from the three highest, and from all of it.
template <class T>
void expect_draws(T lowest, T highest) {
  std::mt19937_64 engine{1};
  for (const T low : {lowest, static_cast<T>(highest - 2)}) {
    const uniform_int_distribution<T> three{low, static_cast<T>(low + 2)};
    std::map<int, int> seen;
    for (int i = 0; i < 300; ++i) ++seen[static_cast<int>(three(engine) - low)];
    EXPECT(seen.size() == 3 && seen[0] > 60 && seen[1] > 60 && seen[2] > 60);
  }
  const uniform_int_distribution<T> whole{lowest};
  int upper = 0;
  for (int i = 0; i < 400; ++i) upper += whole(engine) > lowest / 2 + highest / 2 ? 1 : 0;
  EXPECT(upper > 150 && upper < 250);
  EXPECT(uniform_int_distribution<T>{}.a() == 0 && uniform_int_distribution<T>{}.b() == highest);
  EXPECT_THROWS("invalid_argument: uniform_int_distribution requires min <= max",
                uniform_int_distribution<T>{highest, lowest});
}

template <class Action>
void for_each_built_in(Action action) {
  [&]<class... T>() {
    (action(std::numeric_limits<T>::min(), std::numeric_limits<T>::max()), ...);
  }.template operator()<char, signed char, unsigned char, short, unsigned short, int, unsigned,
                        long, unsigned long, long long, unsigned long long>();
}

constexpr auto native_max = static_cast<native_signed>(~native_unsigned{0} >> 1);

TEST_CASE(a_distribution_draws_unchecked_integers_of_every_width) {
  for_each_built_in([](auto lowest, auto highest) { expect_draws(lowest, highest); });
  expect_draws<native_signed>(-native_max - 1, native_max);
  expect_draws<int128_t>(-native_max - 1, native_max);
  expect_draws<native_unsigned>(0, ~native_unsigned{0});
  expect_draws<uint128_t>(0, ~native_unsigned{0});
  EXPECT(uniform_int_distribution<i8>{}.a() == i8{-128});
}

// A digit more takes each limit but 0 out of range.
template <class T>
void expect_text(T value, const std::string& wanted, int base = 10) {
  char text[130];
  char* const end = safe_numbers::to_chars(text, text + 129, value, base).ptr;
  EXPECT_TEXT(std::string(text, end), wanted);
  EXPECT(safe_numbers::to_chars(text, end - 1, value, base).ec == std::errc::value_too_large);

  T read = 1;
  *end = '0';
  const auto longer = safe_numbers::from_chars(text, end + 1, read, base);
  EXPECT(value == 0 || (longer.ec == std::errc::result_out_of_range && read == 1));
  const auto exact = safe_numbers::from_chars(text, end, read, base);
  EXPECT(exact.ec == std::errc{} && exact.ptr == end && read == value);
}

TEST_CASE(unchecked_integers_go_to_and_from_chars) {
  for_each_built_in([](auto lowest, auto highest) {
    for (const auto value : {lowest, highest}) {
      for (const int base : {2, 10, 36}) {
        char text[65];
        expect_text(value, {text, std::to_chars(text, text + 65, value, base).ptr}, base);
      }
    }
  });
  expect_text<native_signed>(-native_max - 1, "-170141183460469231731687303715884105728");
  expect_text<int128_t>(-native_max - 1, "-1" + std::string(127, '0'), 2);
  expect_text<native_unsigned>(~native_unsigned{0}, std::string(32, 'f'), 16);
  expect_text<uint128_t>(~native_unsigned{0}, "340282366920938463463374607431768211455");
}

template <class T>
concept writable = requires(char* text, T x) { safe_numbers::to_chars(text, text, x); };
template <class T>
concept readable = requires(char* text, T x) { safe_numbers::from_chars(text, text, x); };
static_assert(writable<plain> && !writable<bool> && !writable<char16_t> && !writable<scoped>);
static_assert(readable<int> && !readable<bool> && !readable<const int>);

// `T` is uint128_t or unsigned __int128, and the expectations are counted bit by bit.
template <class T>
void expect_bits(native_unsigned bits) {
  std::string digits;  // The highest bit comes first.
  for (int i = 127; i >= 0; --i) digits += (bits >> i & 1) != 0 ? '1' : '0';
  const std::string reversed{digits.rbegin(), digits.rend()};
  const auto run = [](const std::string& text, char digit) {
    return static_cast<int>((text + '.').find_first_not_of(digit));
  };
  const auto number = [](const std::string& text) {
    native_unsigned value = 0;
    for (const char digit : text) value = value << 1 | (digit == '1' ? 1U : 0U);
    return value;
  };
  const T x = bits;
  const auto ones = std::ranges::count(digits, '1');
  const int width = 128 - run(digits, '0');
  EXPECT(popcount(x) == ones && has_single_bit(x) == (ones == 1) && bit_width(x) == width);
  EXPECT(countl_zero(x) == run(digits, '0') && countr_zero(x) == run(reversed, '0'));
  EXPECT(countl_one(x) == run(digits, '1') && countr_one(x) == run(reversed, '1'));
  EXPECT(bit_floor(x) == (bits == 0 ? 0 : native_unsigned{1} << (width - 1)));
  EXPECT(bitswap(x) == number(reversed));
  const auto turned = number(digits.substr(70) + digits.substr(0, 70));
  EXPECT(rotl(x, 70) == turned && rotr(x, 58) == turned && rotr(x, -198) == turned);
}

TEST_CASE(the_bit_functions_take_unchecked_128_bit_integers) {
  for (const int place : {0, 1, 63, 64, 65, 127}) {
    const auto one = native_unsigned{1} << place;
    for (const auto bits : {one, one - 1, ~one, ~(one - 1), one * 0x1234567}) {
      expect_bits<uint128_t>(bits);
      expect_bits<native_unsigned>(bits);
    }
  }
  static_assert(byteswap(uint128_t{0x0102, 0x03}) == uint128_t{0x03ULL << 56, 0x0201ULL << 48});
  static_assert(byteswap(int128_t{0x80}) == -native_max - 1 && bitswap(native_max) == -2);
  static_assert(bit_ceil(uint128_t{0}) == 1 && bit_ceil(uint128_t{1, 1}) == uint128_t{2, 0});
  EXPECT_THROWS("overflow: Overflow detected in u128 bit_ceil", bit_ceil(~uint128_t{0}));
}

template <class T>
concept countable = requires(T x) { safe_numbers::countl_zero(x); };
static_assert(countable<uint128_t> && !countable<int128_t> && !countable<unsigned>);

// A library with overloads of its own for the built-in integers, as functions and as templates.
namespace other {
struct result {};
result to_chars(char*, char*, int, int = 10);
template <std::integral T>
result from_chars(const char*, const char*, T&, int = 10);
template <std::same_as<native_unsigned> T>
result popcount(T);
}  // namespace other

template <class T>
constexpr bool gives_way_to_other() {
  using other::to_chars, other::from_chars, other::popcount;
  using safe_numbers::to_chars, safe_numbers::from_chars, safe_numbers::popcount;
  return requires(char* text, T x, native_unsigned bits) {
    { to_chars(text, text, x) } -> std::same_as<other::result>;
    { from_chars(text, text, x, 16U) } -> std::same_as<other::result>;
    { popcount(bits) } -> std::same_as<other::result>;
  };
}
static_assert(gives_way_to_other<int>());

TEST_CASE(overloads_are_not_ambiguous_beside_those_of_std) {
  using namespace std;
  const auto round_trip = [](auto, auto value) {
    char text[40];
    decltype(value) read{};
    from_chars(text, to_chars(text, text + 40, value).ptr, read);
    EXPECT(read == value);
  };
  for_each_built_in(round_trip);
  round_trip(0, native_max);
  round_trip(0, int128_t{native_max});
  EXPECT(countl_zero(1U) == 31 && countl_zero(native_unsigned{1}) == 127);
}

// The using-declarations hide ours, which leaves argument-dependent lookup to find them.
TEST_CASE(generic_code_finds_the_overloads_for_128_bits) {
  using std::to_chars, std::from_chars, std::popcount, std::rotl;
  char text[40];
  uint128_t read = 0;
  from_chars(text, to_chars(text, text + 40, uint128_t{3, 1}).ptr, read);
  EXPECT(popcount(read) == 3 && rotl(read, 64) == uint128_t{1, 3});
}
