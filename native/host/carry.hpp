// What a program remembers from row to row. For a stream, it lasts from one job to the next.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "execution.hpp"
#include "groups/totals.hpp"
#include "interpreter/running.hpp"

namespace safe_sycl::device {
class Groups;
struct SeenKeys;
}  // namespace safe_sycl::device

namespace safe_sycl::host {

class SeenKeys;

class Carry {
 public:
  std::mutex in_use;  // guards everything else
  std::unique_ptr<Totals> totals;
  std::shared_ptr<device::Groups> on_device;  // instead of `totals`, if a device adds them up
  RunningValues running;
  std::shared_ptr<SeenKeys> seen_keys;               // of an index, which uses nothing else here
  std::shared_ptr<device::SeenKeys> seen_on_device;  // instead of `seen_keys`

  // Makes the totals and running values for a first batch, and checks that a later one has the same
  // program. No further batch is taken until allow_next_batch() is called, so none can build on a
  // batch that failed or was cancelled part of the way through.
  void begin_batch(const Execution& execution);
  void allow_next_batch() { takes_batch_ = true; }

 private:
  std::optional<Program> program_;  // of a stream's first batch
  bool takes_batch_ = true;
};

}  // namespace safe_sycl::host
