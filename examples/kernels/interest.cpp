// A period's interest on balances in cents, at a rate in basis points.
#include <safe_numbers/kernel.hpp>
using namespace safe_numbers;

void accrue(sycl::id<1> i, in<u64> balance, out<u64> interest, u64 rate) {
  interest[i] = balance[i] * rate / u64{10'000};
}
SAFE_NUMBERS_KERNEL(accrue, balance, interest, rate);
