// Two ways to add up u64 values in 128 bits. Each leaves one subtotal for each run of consecutive
// values, so the caller can use whichever the device supports.
#include <safe_numbers/kernel.hpp>
using namespace safe_numbers;

static u128 value_or_zero(in<u64> values, std::size_t i) {
  return i < values.size() ? numeric_cast<u128>(values[i]) : u128{};
}

// A run is a sub-group. That its lanes hold consecutive values is what warp_shuffle promises.
void by_shuffles(sycl::nd_item<1> item, in<u64> values, out<u128> subtotals) {
  const sycl::sub_group lanes = item.get_sub_group();
  const std::uint32_t width = lanes.get_local_linear_range();
  const std::size_t i = item.get_global_id(0);

  u128 total = value_or_zero(values, i);
  for (std::uint32_t mask = width / 2; mask > 0; mask /= 2) {
    total += shuffle_xor(lanes, total, mask);
  }
  if (lanes.leader()) subtotals[i / width] = total;
}
SAFE_NUMBERS_KERNEL(by_shuffles, values, subtotals);
SAFE_NUMBERS_KERNEL_NEEDS(by_shuffles, warp_shuffle);

// A run is a work-group, whose size is a power of two. This works on every device.
void by_local_memory(sycl::nd_item<1> item, in<u64> values, out<u128> subtotals, local<u128> tree) {
  const std::size_t own = item.get_local_id(0);

  tree[own] = value_or_zero(values, item.get_global_id(0));
  for (std::size_t half = item.get_local_range(0) / 2; half > 0; half /= 2) {
    sycl::group_barrier(item.get_group());
    if (own < half) tree[own] += tree[own + half];
  }
  if (own == 0) subtotals[item.get_group(0)] = tree[0];
}
SAFE_NUMBERS_KERNEL(by_local_memory, values, subtotals, tree);
