// As if the implementation lacked device_global.

#include <sycl/sycl.hpp>
#undef SYCL_EXT_ONEAPI_DEVICE_GLOBAL

#include <safe_numbers.hpp>

#include "../expect.hpp"

#ifdef WITH_ERROR_REPORTING
#include <safe_numbers/device_error_reporting.hpp>
#endif

using namespace safe_numbers;

TEST_CASE(the_types_and_value_based_functions_still_work) {
  sycl::queue queue;
  u8* const x = sycl::malloc_shared<u8>(4, queue);
  std::fill_n(x, 4, 200_u8);
  queue.single_task([=] {
    x[0] = saturating_add(x[0], x[0]);
    x[1] = overflowing_add(x[1], x[1]).first;
    x[2] = checked_add(x[2], x[2]).value_or(7_u8);
    x[3] = x[3] + 1_u8;
  });
  queue.wait();
  EXPECT(x[0] == 255_u8 && x[1] == 144_u8 && x[2] == 7_u8 && x[3] == 201_u8);
}
