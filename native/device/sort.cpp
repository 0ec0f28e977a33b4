#include "sort.hpp"

#include <array>

namespace safe_sycl::device {

Array sorted_positions(Workspace& space, Array keys, std::uint64_t words) {
  // A launch costs about as much as comparing each of this many keys with all the others.
  constexpr std::uint64_t few = 256;
  const std::uint64_t count = keys.bytes / (words * word_bytes);
  struct Sorted {
    Array order;
    Array leads;
  };
  Sorted from{};
  Sorted to{};
  std::uint64_t run = 1;
  do {
    if (to.order.address == nullptr)
      to = {space.temporary(count * sizeof(std::uint32_t)), space.temporary(count * word_bytes)};
    const std::uint64_t ways = count <= few ? count : run == 1 ? 16 : 4;
    Call call = space.call("merge_runs");
    call.array("keys", keys).scalar("words", words).scalar("run", run).scalar("ways", ways);
    call.array("order", from.order).array("leads", from.leads);
    call.array("new_order", to.order).array("new_leads", to.leads).launch(count, 1);
    std::swap(from, to);
    run *= ways;
  } while (run < count);
  return from.order;
}

}  // namespace safe_sycl::device
