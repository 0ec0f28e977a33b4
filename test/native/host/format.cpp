// FORMAT is std::format or fmt::format.

#include <safe_numbers.hpp>
#if __has_include(<fmt/format.h>)
#include <safe_numbers/fmt_format.hpp>
#endif

#include "../expect.hpp"

using namespace safe_numbers;

TEST_CASE(specifiers_are_those_of_the_built_in) {
  EXPECT_TEXT(FORMAT("{} {:+} {:#06x}", 65_u8, 65_i8, 255_u32), "65 +65 0x00ff");
  EXPECT_TEXT(FORMAT("{:.2f} {:>4}", 1.5_f32, bounded_int<-9, 9>{-3}), "1.50   -3");
  EXPECT_TEXT(FORMAT("{:x} {}", 1_u128 << 64_u128, -5_i128), "10000000000000000 -5");
  EXPECT_TEXT(FORMAT("{:x} {}", uint128_t{1, 0}, int128_t{-5}), "10000000000000000 -5");
}
