// The float conversions that kernels use, held against the standard library's.

#include <random>
#include <safe_numbers/detail/float_text.hpp>
#include <vector>

#include "../expect.hpp"

using namespace safe_numbers::detail;
using enum std::chars_format;

template <class T>
std::vector<T> samples() {
  using limits = std::numeric_limits<T>;
  std::vector<T> values{0,
                        -T{0},
                        limits::max(),
                        limits::min(),
                        limits::denorm_min(),
                        limits::infinity(),
                        -limits::quiet_NaN()};
  for (const double value : {0.5, 2.5, 0.05, 9.9999, 1e-4, 1e-5, 1e5, 1e6, 1e23, 123456789012.0}) {
    values.push_back(static_cast<T>(value));
  }
  std::mt19937_64 engine{1};
  for (int i = 0; i < 150; ++i) {
    const auto bits = static_cast<unsigned_t<T>>(engine());
    values.push_back(std::bit_cast<T>(bits));
    values.push_back(std::bit_cast<T>(bits & infinity_bits<T>));
    values.push_back(static_cast<T>(bits % 100'000) / 64);
  }
  return values;
}

template <class T>
void reads_alike(const std::string& text, std::chars_format format) {
  const char* const last = text.data() + text.size();
  T ours = 7;
  T theirs = 7;
  const bool same_verdict = read_float(text.data(), last, ours, format) ==
                            std::from_chars(text.data(), last, theirs, format);
  const bool same_value = bits_in(ours) == bits_in(theirs) || (is_nan(ours) && is_nan(theirs));
  expect::that(same_verdict && same_value, "reading " + text, __FILE__, __LINE__);
}

template <class T, class... Options>
void writes_alike(T x, Options... options) {
  char ours[400];
  char theirs[400];
  const std::string text{ours, write_float(ours, ours + sizeof ours, x, options...).ptr};
  EXPECT_TEXT(
      text, std::string(theirs, std::to_chars(theirs, theirs + sizeof theirs, x, options...).ptr));
  EXPECT(write_float(ours, ours + text.size() - 1, x, options...).ec == std::errc::value_too_large);
  reads_alike<T>(text, general);
}

template <class T>
void every_format_alike() {
  for (const T x : samples<T>()) {
    writes_alike(x);
    for (const auto format : {fixed, scientific, general}) {
      writes_alike(x, format);
      for (const int precision : {-1, 0, 1, 30}) writes_alike(x, format, precision);
    }
  }
}

TEST_CASE(f32_is_written_and_read_back_as_the_standard_library_does) {
  every_format_alike<float>();
}
TEST_CASE(f64_is_written_and_read_back_as_the_standard_library_does) {
  every_format_alike<double>();
}

TEST_CASE(odd_text_is_read_as_the_standard_library_does) {
  const std::string tail = std::string(900, '0') + "1";
  for (const std::string& text : std::vector<std::string>{"",
                                                          "-",
                                                          ".",
                                                          "+1",
                                                          " 1",
                                                          "e5",
                                                          ".5",
                                                          "5.",
                                                          "1.2.3",
                                                          "1e",
                                                          "1e+",
                                                          "1E-2x",
                                                          "00.010",
                                                          "0e999999999999999999999",
                                                          "1e999999999999999999999",
                                                          "1e-999",
                                                          "INFINITY",
                                                          "-infinit",
                                                          "NaN(a_1)",
                                                          "nan(",
                                                          "3.4028236e38",
                                                          "7.1e-46",
                                                          "7e-46",
                                                          "2.5e-324",
                                                          "2.4e-324",
                                                          "1.7976931348623159e308",
                                                          "16777217",
                                                          "16777217." + tail,
                                                          "9007199254740993",
                                                          "9007199254740993." + tail}) {
    for (const auto format : {fixed, scientific, general}) {
      reads_alike<float>(text, format);
      reads_alike<double>(text, format);
    }
  }
}

TEST_CASE(the_hexadecimal_format_is_not_supported) {
  char text[32] = "1p0";
  float x = 0;
  EXPECT(read_float(text, text + 3, x, hex).ec == std::errc::not_supported);
  EXPECT(write_float(text, text + 32, x, hex).ec == std::errc::not_supported);
}
