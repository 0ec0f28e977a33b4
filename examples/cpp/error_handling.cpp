// Catches on the host an error that happened in a kernel, then carries on with the same context.
//
//   icpx -std=c++20 -fsycl -DSAFE_NUMBERS_ENABLE_SYCL=1 -I native/include error_handling.cpp

#include <iostream>
#include <safe_numbers.hpp>
#include <sycl/sycl.hpp>

using namespace safe_numbers;

int main() {
  constexpr std::size_t count = 4096;
  constexpr u16 sold{5};

  sycl::queue queue;
  u16* const stock = sycl::malloc_shared<u16>(count, queue);
  u16* const left = sycl::malloc_shared<u16>(count, queue);
  std::fill_n(stock, count, 100_u16);
  stock[1234] = 3_u16;

  device_error_context errors{queue};
  queue.parallel_for(count, [=](sycl::id<1> i) { left[i] = stock[i] - sold; });
  try {
    errors.synchronize();
  } catch (const std::underflow_error& error) {
    std::cout << error.what() << '\n';
  }

  queue.parallel_for(count, [=](sycl::id<1> i) { left[i] = saturating_sub(stock[i], sold); });
  errors.synchronize();
  std::cout << "Saturating instead leaves " << left[1234] << '\n';

  sycl::free(stock, queue);
  sycl::free(left, queue);
}
