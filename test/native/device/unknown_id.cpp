// Built once with the id switched off, and once as if its extension were absent.

#include <sycl/sycl.hpp>
#ifdef WITHOUT_EXTENSION
#undef SYCL_EXT_ONEAPI_FREE_FUNCTION_QUERIES
#endif

#include <safe_numbers/device_error_reporting.hpp>
#include <safe_numbers/unsigned_integers.hpp>

#include "../expect.hpp"

using namespace safe_numbers;

TEST_CASE(the_thread_is_minus_one) {
  sycl::queue queue;
  device_error_context errors{queue};
  queue.parallel_for(sycl::nd_range<1>{512, 8},
                     [](sycl::nd_item<1> item) { (void)u8{item.get_global_id(0)}; });
  const std::string found = expect::thrown_by([&] { errors.synchronize(); });
  EXPECT(found.starts_with("domain: Device error on thread -1 at "));
  EXPECT(found.ends_with(": Overflow in u64 to u8 conversion"));
}
