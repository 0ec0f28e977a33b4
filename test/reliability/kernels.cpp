// Kernels that are slow, that fail on request, or that the back end itself cannot run.
#include <cstdint>
#include <safe_numbers/kernel.hpp>

using namespace safe_numbers;
namespace extension = sycl::ext::oneapi::experimental;

void offset(sycl::id<1> i, in<u32> from, out<u32> to, u32 amount) { to[i] = from[i] + amount; }
SAFE_NUMBERS_KERNEL(offset, from, to, amount);

// The same, but a host queue hands it to the SYCL runtime, which has sycl::max.
void offsetInSycl(sycl::id<1> i, in<u32> from, out<u32> to, u32 amount) {
  offset(sycl::max(i[0], std::size_t{0}), from, to, amount);
}
SAFE_NUMBERS_KERNEL(offsetInSycl, from, to, amount);

// Sets gate[0], and runs until the host sets gate[1]; so a test, and no clock, says how long it
// takes. Only then does it touch its arrays. The gate must be host memory that the device shares.
void held(inout<std::int32_t> gate, in<u32> from, out<u32> to) {
  using flag =
      sycl::atomic_ref<std::int32_t, sycl::memory_order::relaxed, sycl::memory_scope::device>;
  flag(gate[0]).store(1);
  while (flag(gate[1]).load() == 0) {
  }
  for (std::size_t i = 0; i < from.size(); ++i) to[i] = from[i] + u32{1U};
}
SAFE_NUMBERS_KERNEL(held, gate, from, to);

// Endless for a limit above 255, since the counter wraps after its failed check.
void countTo(sycl::id<1> i, in<u32> limits, out<u8> counts) {
  for (u8 k{0U}; numeric_cast<u32>(k) < limits[i]; ++k) counts[i] = k;
}
SAFE_NUMBERS_KERNEL(countTo, limits, counts);

// The back end refuses any other work-group size as the kernel is submitted.
struct groupsOfFour {
  void operator()(sycl::nd_item<1> item, out<u32> to) const { to[item.get_global_id(0)] = u32{4U}; }
  static auto get(extension::properties_tag /*tag*/) {
    return extension::properties{extension::work_group_size<4>};
  }
};
SAFE_NUMBERS_KERNEL(groupsOfFour, to);

// `offset`, followed by a fault that arrives through the queue's asynchronous handler. No kernel
// can cause one on a CPU, so this stands in for what SAFE_NUMBERS_KERNEL would register.
#ifndef __SYCL_DEVICE_ONLY__
namespace {

void launch_then_fault(void* queue, const safe_numbers::abi::launch_request& request) {
  safe_numbers_registered_offset.entry.launch(queue, request);
  static_cast<sycl::queue*>(queue)->submit([](sycl::handler& handler) {
    handler.host_task([] { throw sycl::exception(sycl::errc::runtime, "the device was lost"); });
  });
}

const detail::registered_kernel fault_later(
    static_cast<safe_numbers::abi::launch_request*>(nullptr), decltype(detail::body_of<offset>()){},
    "faultLater", "from, to, amount",
    {launch_then_fault, detail::read_record, detail::write_record});

}  // namespace
#endif
