// Values for gdb to print.

#include <safe_numbers/bounded_floats.hpp>
#include <safe_numbers/bounded_integers.hpp>

using namespace safe_numbers;

struct metres : u32 {
  using u32::u32;
};

constinit u8 letter{65};
constinit sat_i8 negative{-65};
constinit u128 largest = std::numeric_limits<u128>::max();
constinit i128 lowest = std::numeric_limits<i128>::min();
constinit int128_t bare = -5;
constinit f64 real{1.5};
constinit bounded_int<-10, 100> level{65};
constinit bounded_float<0.0F, 1.0F> share{0.25F};
constinit const u16 row[] = {u16{1}, u16{2}};
constinit const u16& first = row[0];
constinit metres distance{7};

int main() {}
