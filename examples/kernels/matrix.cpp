// c = a * b for row-major integer matrices, a tile at a time through local memory.
#include <safe_numbers/kernel.hpp>
using namespace safe_numbers;

// a is rows x inner and b is inner x columns. Work-groups are square, and the range is padded to
// whole tiles.
struct multiply {
  void operator()(sycl::nd_item<2> item, in<i32> a, in<i32> b, out<i64> c, local<i32> tile_a,
                  local<i32> tile_b, std::uint32_t rows, std::uint32_t inner,
                  std::uint32_t columns) const {
    const std::size_t side = item.get_local_range(0);
    const std::size_t y = item.get_local_id(0);
    const std::size_t x = item.get_local_id(1);
    const std::size_t row = item.get_global_id(0);
    const std::size_t column = item.get_global_id(1);

    i64 total;
    for (std::size_t start = 0; start < inner; start += side) {
      const bool has_a = row < rows && start + x < inner;
      const bool has_b = start + y < inner && column < columns;
      tile_a[y * side + x] = has_a ? a[row * inner + start + x] : i32{};
      tile_b[y * side + x] = has_b ? b[(start + y) * columns + column] : i32{};
      sycl::group_barrier(item.get_group());
      for (std::size_t k = 0; k < side; ++k) {
        total += widening_mul(tile_a[y * side + k], tile_b[k * side + x]);
      }
      sycl::group_barrier(item.get_group());
    }
    if (row < rows && column < columns) c[row * columns + column] = total;
  }

#ifdef SYCL_EXT_INTEL_CACHE_CONFIG
  auto get(sycl::ext::oneapi::experimental::properties_tag /*tag*/) const {
    using namespace sycl::ext::intel::experimental;
    return sycl::ext::oneapi::experimental::properties{cache_config{large_slm}};
  }
#endif
};
SAFE_NUMBERS_KERNEL(multiply, a, b, c, tile_a, tile_b, rows, inner, columns);
