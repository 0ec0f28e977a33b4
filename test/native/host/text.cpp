// Numbers to and from text and bytes, and random ones.

#include <iomanip>
#include <safe_numbers.hpp>
#include <set>
#include <sstream>
#include <string_view>
#include <vector>

#include "../expect.hpp"

using namespace safe_numbers;

using level = bounded_uint<10, 200>;
constexpr i128 lowest = std::numeric_limits<i128>::min();

static_assert(0x10_u128 == 16_u128 && 1'000_u128 == u128{1000} && 0b101_i8 == 5_i8);
static_assert(017_u16 == 15_u16 && 0_u8 == u8{} && 0.1_f32 == f32{0.1F});
static_assert(340282366920938463463374607431768211455_u128 == ~0_u128);

TEST_CASE(literals_that_do_not_fit_are_refused) {
  const char* const too_large = "overflow: Overflow detected in literal construction";
  EXPECT_THROWS(too_large, 256_u8);
  EXPECT_THROWS(too_large, -128_i8);
  EXPECT_THROWS(too_large, 340282366920938463463374607431768211456_u128);
  EXPECT_THROWS("invalid_argument: Invalid conversion from literal", 1.5_u128);
}

template <class T, class... Options>
std::string spelled(T value, Options... options) {
  char buffer[130];
  return {buffer, to_chars(buffer, buffer + sizeof buffer, value, options...).ptr};
}

template <class T, class... Options>
bool reads(std::string_view text, T& value, std::errc code, long used, Options... options) {
  const auto result = from_chars(text.data(), text.data() + text.size(), value, options...);
  return result.ec == code && result.ptr - text.data() == used;
}

TEST_CASE(to_chars_writes_every_width_and_base) {
  EXPECT_TEXT(spelled(lowest), "-170141183460469231731687303715884105728");
  EXPECT_TEXT(spelled(lowest, 2), "-1" + std::string(127, '0'));
  EXPECT_TEXT(spelled(0_u8) + spelled(35_u64, 36) + spelled(level{200}, 16), "0zc8");
  char buffer[2];
  EXPECT(to_chars(buffer, buffer + 2, -10_i8).ec == std::errc::value_too_large);
  EXPECT(to_chars(buffer, buffer + 2, 1_u8, 37).ec == std::errc::invalid_argument);
  EXPECT(to_chars(buffer, buffer + 2, 1_u8, 1).ec == std::errc::invalid_argument);
}

TEST_CASE(from_chars_leaves_its_output_alone_on_failure) {
  u8 x{7};
  for (const char* text : {"", " 1", "+1", "-1", "x"}) {
    EXPECT(reads(text, x, std::errc::invalid_argument, 0));
  }
  EXPECT(reads("256!", x, std::errc::result_out_of_range, 3) && x == 7_u8);
  EXPECT(reads("fFg", x, std::errc{}, 2, 16) && x == 255_u8);
  EXPECT(reads("0x1", x, std::errc{}, 1, 16) && x == 0_u8);
  i8 y;
  EXPECT(reads("-128", y, std::errc{}, 4) && reads("128", y, std::errc::result_out_of_range, 3));
  EXPECT(reads("-", y, std::errc::invalid_argument, 0) && y == i8{-128});
  level z{10};
  EXPECT_THROWS("domain: bounded_uint value out of range", reads("9", z, std::errc{}, 1));
  EXPECT(reads("", z, std::errc::invalid_argument, 0) && z == level{10});
}

template <class T>
void round_trip_integers() {
  std::mt19937_64 engine{1};
  for (int base = 2; base <= 36; ++base) {
    const T value = uniform_int_distribution<T>{}(engine);
    const std::string text = spelled(value, base);
    T back;
    EXPECT(reads(text, back, std::errc{}, std::ssize(text), base) && back == value);
  }
}

TEST_CASE(integers_survive_a_round_trip_through_text) {
  round_trip_integers<i8>();
  round_trip_integers<u32>();
  round_trip_integers<i64>();
  round_trip_integers<u128>();
  round_trip_integers<i128>();
}

TEST_CASE(floats_go_to_and_from_chars) {
  EXPECT_TEXT(spelled(0.1_f32), "0.1");
  EXPECT_TEXT(spelled(1250.0_f64, std::chars_format::scientific, 2), "1.25e+03");
  f64 x;
  EXPECT(reads("2.5e1x", x, std::errc{}, 5) && x == 25.0_f64);
  EXPECT(reads("1e999", x, std::errc::result_out_of_range, 5) && x == 25.0_f64);
  bounded_float<0.0, 1.0> y{0.0};
  EXPECT_THROWS("domain: bounded_float NaN value", reads("nan", y, std::errc{}, 3));
}

template <class... Items>
std::string printed(Items... items) {
  std::ostringstream out;
  (out << ... << items);
  return out.str();
}

TEST_CASE(streams_print_numbers) {
  EXPECT_TEXT(printed(65_u8, ' ', -65_i8, ' ', 1.5_f32, ' ', level{10}), "65 -65 1.5 10");
  EXPECT_TEXT(printed(lowest), "-170141183460469231731687303715884105728");
}

TEST_CASE(streams_format_128_bits_as_they_do_64) {
  using std::ios;
  for (const auto base : {ios::dec, ios::hex, ios::oct}) {
    for (const auto side : {ios::left, ios::right, ios::internal}) {
      for (const auto extra : {ios::showbase, ios::showpos, ios::showbase | ios::uppercase}) {
        const auto with_flags = [&](auto value) {
          return printed(std::resetiosflags(ios::basefield), std::setiosflags(base | side | extra),
                         std::setw(9), value);
        };
        EXPECT_TEXT(with_flags(3054_i128), with_flags(3054L));
        EXPECT_TEXT(with_flags(0_u128), with_flags(0UL));
      }
    }
  }
}

TEST_CASE(streams_check_what_they_read) {
  u8 x;
  i128 y;
  f32 z;
  std::istringstream good{"+65 -18446744073709551616 1.5 0xff"};
  EXPECT(good >> x >> y >> z && x == 65_u8 && y == -18446744073709551616_i128 && z == 1.5_f32);
  EXPECT(good >> std::hex >> x && x == 255_u8 && good.eof());

  for (const char* text : {"300", "", "abc"}) {
    std::istringstream bad{text};
    EXPECT(!(bad >> x) && x == 255_u8);
  }
  std::istringstream negative{" -1"};
  EXPECT_THROWS("domain: Attempting to construct negative value with unsigned safe integer",
                negative >> x);
  level bounded{10};
  EXPECT_THROWS("domain: bounded_uint value out of range", std::istringstream{"201"} >> bounded);
}

TEST_CASE(bytes_come_in_the_named_order) {
  const std::array bytes{std::byte{0xff}, std::byte{0xfe}};
  EXPECT(to_be_bytes(-2_i16) == bytes && to_le_bytes(0xfeff_u16) == bytes);
  EXPECT(from_be_bytes<i16>(bytes) == -2_i16 && from_le_bytes<u16>(std::span{bytes}) == 0xfeff_u16);
  EXPECT(to_be_bytes(lowest)[0] == std::byte{0x80} &&
         from_ne_bytes<i128>(to_ne_bytes(lowest)) == lowest);
  EXPECT(to_ne_bytes(to_be(0xfffe_u16)) == bytes && to_ne_bytes(to_le(0xfeff_u16)) == bytes);
  EXPECT(from_be(to_be(lowest)) == lowest && from_le(to_le(5_u32)) == 5_u32);
  EXPECT_THROWS(
      "domain: The number of bytes provided, and the target type number of bytes do not match",
      from_be_bytes<u32>(std::vector<std::byte>(3)));
}

template <class T>
std::set<T> drawn(uniform_int_distribution<T> distribution) {
  std::mt19937 engine{1};
  std::set<T> seen;
  for (int i = 0; i < 5000; ++i) seen.insert(distribution(engine));
  return seen;
}

TEST_CASE(random_integers_cover_their_interval_and_no_more) {
  EXPECT(drawn<i8>({}).size() == 256 && drawn<level>({}).size() == 191);
  EXPECT(drawn(uniform_int_distribution{-1_i128, 1_i128}) == std::set{-1_i128, 0_i128, 1_i128});

  const u128 third = 1_u128 << 63_u128;
  const auto wide = drawn(uniform_int_distribution{0_u128, 3_u128 * third});
  const auto in_top_third = std::distance(wide.lower_bound(2_u128 * third), wide.end());
  EXPECT(*wide.rbegin() <= 3_u128 * third && in_top_third > 1500 && in_top_third < 1830);
  EXPECT_THROWS("invalid_argument: uniform_int_distribution requires min <= max",
                uniform_int_distribution{2_u8, 1_u8});
}

static_assert(0.002877_f64 == f64{0.002877} && 1'000.5e-1_f32 == f32{100.05F});
static_assert(0x1.00000000000008000001p0_f64 == f64{0x1.0000000000001p0} &&
              0x1.8p-1_f32 == f32{0.75F});
static_assert(std::numeric_limits<uint128_t>::max() == ~uint128_t{0});

TEST_CASE(streams_read_back_what_they_wrote) {
  struct thousands : std::numpunct<char> {
    std::string do_grouping() const override { return "\3"; }
  };
  std::stringstream text;
  text.imbue(std::locale(text.getloc(), new thousands));
  text << 1234567_u32 << ' ' << std::hex << -1_i8 << " 0x1f 010";
  EXPECT_TEXT(text.str(), "1,234,567 ff 0x1f 010");
  u32 values[4];
  text >> std::dec >> values[0] >> std::hex >> values[1] >> std::setbase(0) >> values[2] >>
      values[3];
  EXPECT(values[0] == 1234567_u32 && values[1] == 255_u32 && values[2] == 31_u32 &&
         values[3] == 8_u32);
}

TEST_CASE(an_integer_is_judged_before_it_is_rounded_onto_a_bound) {
  using share = bounded_float<-16777216.0F, 16777216.0F>;
  EXPECT(numeric_cast<share>(expect::at_run_time(16777216)) == share{16777216.0F});
  EXPECT_THROWS("domain: bounded_float value out of range",
                numeric_cast<share>(expect::at_run_time(16777217)));
  EXPECT_THROWS("domain: bounded_float value out of range",
                numeric_cast<share>(expect::at_run_time(-16777217)));
}
