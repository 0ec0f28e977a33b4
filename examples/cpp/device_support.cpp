// Runs checked arithmetic on a SYCL device, and verifies the results against the host.
//
//   icpx -std=c++20 -fsycl -DSAFE_NUMBERS_ENABLE_SYCL=1 -I native/include device_support.cpp

#include <iostream>
#include <safe_numbers.hpp>
#include <sycl/sycl.hpp>

using namespace safe_numbers;

// One function for host and device. The product needs more than 64 bits; the result does not.
u64 with_interest(u64 cents, u64 basis_points) {
  return cents + mul_div(cents, basis_points, 10'000_u64, rounding::half_to_even);
}

int main() {
  constexpr std::size_t count = 100'001;
  constexpr u64 rate{425};

  sycl::queue queue;
  u64* const before = sycl::malloc_shared<u64>(count, queue);
  u64* const after = sycl::malloc_shared<u64>(count, queue);
  std::mt19937_64 engine{42};
  const uniform_int_distribution balance{0_u64, 1_u64 << 62_u64};
  for (std::size_t i = 0; i < count; ++i) before[i] = balance(engine);

  device_error_context errors{queue};
  queue.parallel_for(count, [=](sycl::id<1> i) { after[i] = with_interest(before[i], rate); });
  errors.synchronize();

  std::size_t matching = 0;
  for (std::size_t i = 0; i < count; ++i) matching += after[i] == with_interest(before[i], rate);
  std::cout << matching << " of " << count << " results match the host\n";

  sycl::free(before, queue);
  sycl::free(after, queue);
  return matching == count ? 0 : 1;
}
