// uint128_t and int128_t as integers, held against the compiler's own 128 bits.

#include <iomanip>
#include <safe_numbers.hpp>
#include <sstream>
#include <unordered_set>
#include <vector>

#include "../expect.hpp"

using namespace safe_numbers;
using native_signed = __int128;
using native_unsigned = unsigned __int128;

static_assert(std::same_as<decltype(int128_t::high), std::int64_t> &&
              std::same_as<decltype(uint128_t::high), std::uint64_t>);
static_assert(int128_t{-1}.high == -1 && int128_t{-1, 0} == -(int128_t{1} << 64));
static_assert(int128_t{~std::uint64_t{0}, ~std::uint64_t{0}} == -1);
static_assert(std::three_way_comparable<int128_t, std::strong_ordering> &&
              std::regular<uint128_t> && std::is_trivially_copyable_v<int128_t>);
static_assert(!std::convertible_to<uint128_t, bool> && !std::convertible_to<uint128_t, double> &&
              !std::convertible_to<double, uint128_t> &&
              !std::convertible_to<uint128_t, native_unsigned>);
static_assert(++uint128_t{0, ~0ULL} == uint128_t{1, 0} && (int128_t{3} *= -2) == -6);
static_assert(static_cast<double>(int128_t{-0x1p100}) == -0x1p100);
static_assert(requires(uint128_t x) {
  { x + x * x / x % x - (~x & x) } noexcept;
  { x <=> 1 } noexcept;
  { (x <<= x) += 1 } noexcept;
  { x++ } noexcept;
  { static_cast<float>(x) } noexcept;
});

// Edges, ties between neighbouring floats, and values of every length.
template <class Native>
std::vector<Native> samples() {
  std::vector<Native> values{0};
  std::mt19937_64 engine{1};
  for (int place = 0; place < 128; place += 1 + place % 3) {
    const native_unsigned bit = native_unsigned{1} << place;
    const native_unsigned noise = (native_unsigned{engine()} << 64 | engine()) >> place;
    for (const native_unsigned x :
         {bit, bit - 1, noise, bit | bit >> 24, bit | bit >> 24 | 1, bit | bit >> 53 | 1}) {
      values.push_back(static_cast<Native>(x));
      values.push_back(static_cast<Native>(0 - x));
    }
  }
  return values;
}

template <class Wide, class Native>
void assignments_agree() {
  const auto values = samples<Native>();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Native a = values[i];
    const Native b = values[(i * 37 + 11) % values.size()];
    const auto x = static_cast<native_unsigned>(a);
    const auto y = static_cast<native_unsigned>(b);
    EXPECT((Wide{a} <=> Wide{b}) == (a <=> b) && (Wide{a} <=> Wide{a}) == 0);
    EXPECT((Wide{a} += b) == x + y && (Wide{a} -= b) == x - y && (Wide{a} *= b) == x * y);
    EXPECT((Wide{a} &= b) == (a & b) && (Wide{a} |= b) == (a | b) && (Wide{a} ^= b) == (a ^ b));
    if (y + 1 > 1) EXPECT((Wide{a} /= b) == a / b && (Wide{a} %= b) == a % b);
    Wide stepped = a;
    EXPECT(stepped++ == a && stepped == x + 1 && --stepped == a && +stepped == a);
    EXPECT(stepped-- == a && stepped == x - 1 && ++stepped == a);
    const auto count = static_cast<unsigned>(i % 128);
    EXPECT((Wide{a} <<= count) == x << count && (Wide{a} >>= Wide{count}) == a >> count);
  }
}

TEST_CASE(assignments_steps_and_ordering_match_the_compiler) {
  assignments_agree<uint128_t, native_unsigned>();
  assignments_agree<int128_t, native_signed>();
  std::uint64_t narrow = 7;
  EXPECT((narrow += uint128_t{1, 3}) == 10 && (narrow %= uint128_t{1, 3}) == 10);
}

TEST_CASE(a_shift_count_is_any_integer) {
  const auto shifts_by = [](auto count) {
    return uint128_t{1} << count == uint128_t{2, 0} && int128_t{-4, 0} >> count == -2;
  };
  EXPECT(shifts_by(std::uint8_t{65}) && shifts_by(65U) && shifts_by(65LL) && shifts_by(65ULL));
  EXPECT(shifts_by(uint128_t{65}) && shifts_by(int128_t{65}) && shifts_by(native_signed{65}));
}

template <class Wide, class Native, class Float>
void floats_agree() {
  for (const Native a : samples<Native>()) {
    const auto nearest = static_cast<Float>(a);
    EXPECT(static_cast<Float>(Wide{a}) == nearest);
    const Float inside = nearest * Float{0.375F};
    if (inside < Float{0x1p127F}) EXPECT(Wide{inside} == static_cast<Native>(inside));
  }
}

template <class Wide, class Native>
void conversions_agree() {
  for (const Native a : samples<Native>()) {
    const Wide x = a;
    EXPECT(static_cast<Native>(x) == a && x.high == a >> 64);
    EXPECT(static_cast<bool>(x) == (a != 0) && !x == (a == 0));
  }
  floats_agree<Wide, Native, float>();
  floats_agree<Wide, Native, double>();
  floats_agree<Wide, Native, long double>();
}

TEST_CASE(conversions_match_the_compiler) {
  conversions_agree<uint128_t, native_unsigned>();
  conversions_agree<int128_t, native_signed>();
}

TEST_CASE(safe_types_take_and_give_the_128_bits_of_the_compiler) {
  const native_signed big = native_signed{-3} << 100;
  EXPECT(static_cast<native_signed>(i128{big}) == big);
  EXPECT(static_cast<native_unsigned>(bounded_uint<0, 9>{native_unsigned{7}}) == 7);
  EXPECT_THROWS("domain: Underflow in i128 to u128 conversion", u128{big});
  EXPECT_THROWS("domain: Underflow in i128 to i64 conversion", numeric_cast<i64>(big));
}

TEST_CASE(they_go_through_streams_and_into_hash_tables) {
  std::stringstream text;
  text << std::numeric_limits<int128_t>::min() << ' ' << std::hex << uint128_t{1, 255} << " -1";
  EXPECT_TEXT(text.str(), "-170141183460469231731687303715884105728 100000000000000ff -1");
  int128_t x = 0;
  uint128_t y = 0;
  EXPECT(text >> std::dec >> x >> std::hex >> y);
  EXPECT(!(text >> y) && x == std::numeric_limits<int128_t>::min() && y == uint128_t{1, 255});
  EXPECT(std::unordered_set<int128_t>{-1, 1, -1}.size() == 2);
}
