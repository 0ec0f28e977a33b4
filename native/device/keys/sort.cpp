#include "sort.hpp"

#include <algorithm>
#include <utility>

namespace safe_sycl::device {

Array sorted_positions(Launcher& space, Array keys, std::uint64_t words, std::uint64_t wanted) {
  // A launch costs about as much as comparing each of this many keys with all the others.
  constexpr std::uint64_t few = 256;
  std::uint64_t count = keys.bytes / (words * word_bytes);
  struct Sorted {
    Array order;
    Array leads;
  };
  Sorted from{};
  Sorted to{};
  std::uint64_t run = 1;
  do {
    const std::uint64_t ways = run != 1 ? 4 : count <= few ? count : 16;
    const std::uint64_t merged = run * ways;
    const std::uint64_t new_run = std::min(merged, wanted);
    const std::uint64_t kept = count / merged * new_run + std::min(count % merged, new_run);
    if (to.order.address == nullptr)
      to = {space.temporary(kept * sizeof(std::uint32_t)), space.temporary(kept * word_bytes)};
    Call call = space.call("merge_runs");
    call.array("keys", keys).scalar("words", words).scalar("count", count);
    call.scalar("run", run).scalar("ways", ways).scalar("new_run", new_run);
    call.array("order", from.order).array("leads", from.leads);
    call.array("new_order", to.order).array("new_leads", to.leads);
    space.launch_unless_cancelled(call, count);
    std::swap(from, to);
    count = kept;
    run = new_run;
  } while (run < count);
  return {from.order.address, count * sizeof(std::uint32_t)};
}

}  // namespace safe_sycl::device
