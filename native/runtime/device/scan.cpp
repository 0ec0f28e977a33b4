// Launches the stages of kernels/scan.hpp.
#include <algorithm>

#include "../../engine/folds.hpp"
#include "../../engine/geometry.hpp"
#include "single.hpp"

namespace safe_sycl::device {

Outcome run_scan(const Single& single, Workspace& space) {
  const Program& program = space.program();
  const std::uint64_t rows = space.execution().rows;
  const DeviceInfo& device = space.info();
  const std::uint64_t lanes = device.is_gpu ? 64 : 1;
  const std::uint64_t groups =
      device.is_gpu ? std::clamp<std::uint64_t>(rows >> 12, 1, 1024)
                    : std::clamp<std::uint64_t>(rows >> 16, 1, 4 * device.compute_units);
  const std::uint64_t tiles = groups * lanes;
  const std::size_t state_bytes =
      with_type(program[single.main].type, []<class T>(T /*type*/) { return sizeof(running<T>); });

  Call call = space.call(single.kernel);
  call.scalar("count", rows).array("a", space.input(program[single.operand].column));
  give_nulls(call, single, space);
  call.array("result", space.output(program[single.sink].column));
  call.array("scratch", space.temporary(round_up((tiles + scan_blocks(tiles)) * state_bytes, 8)));
  if (tiles > 1) call.scalar("stage", scan_stage::tiles).launch(tiles, lanes);
  if (tiles > scan_block) call.scalar("stage", scan_stage::blocks).launch(tiles, lanes);
  call.scalar("stage", scan_stage::prefixes).launch(tiles, lanes);
  return finish(call, single, space, {single.main, single.main});
}

}  // namespace safe_sycl::device
