// Each work-item tells the width of its sub-group and its lane. runtime/probe.cpp checks them.
#include <cstdint>
#include <safe_numbers/kernel/export.hpp>

using safe_numbers::out;

void probe(sycl::nd_item<2> item, out<std::uint32_t> widths, out<std::uint32_t> lanes) {
  const sycl::sub_group group = item.get_sub_group();
  widths[item.get_local_linear_id()] = group.get_local_linear_range();
  lanes[item.get_local_linear_id()] = group.get_local_linear_id();
}
SAFE_NUMBERS_KERNEL(probe, widths, lanes);
