// Launches the passes of a formula over one piece: compiled if their kernels are ready, and
// otherwise interpreted.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "lowering.hpp"

namespace safe_sycl::device {

// The kernels that any pass may need.
std::vector<std::string> pass_kernels(const DeviceInfo& device);

class Passes {
 public:
  // Gives a launch the arguments that only some passes have.
  using Arguments = std::function<void(Call&)>;

  Passes(Workspace& workspace, const Piece& rows);

  Workspace& space;
  const Piece piece;                   // on the device
  std::vector<Beforehand> beforehand;  // by instruction

  [[nodiscard]] Lowering new_pass() const { return {space, piece, beforehand}; }
  // Every launch has this many work-items.
  [[nodiscard]] std::uint64_t items() const { return groups_ * group_size_; }
  [[nodiscard]] std::uint64_t rows_in_chunk() const { return rows_in_chunk_for(space.on_nvidia()); }

  void launch(const Lowering& pass, const Arguments& arguments = {});
  // Launches a pass that notes the rows it keeps, for Lowering::position. Their number is in
  // `count` after the next wait.
  Beforehand count_kept(const Lowering& pass, std::span<std::uint32_t>& count);
  // Waits, and gives what the launches since the last report have found.
  PassReport report();
  // A byte for each tile, which is not zero if a row of it has failed. It is empty if none has.
  std::span<const std::uint8_t> failed_tiles();

  // How the passes so far have run, with no time yet.
  [[nodiscard]] const Stage& stage() const { return stage_; }

 private:
  std::uint64_t chunks_;
  std::uint64_t group_size_;
  std::uint64_t groups_;
  Array report_;
  Array failed_tiles_;
  bool is_report_clear_ = true;
  bool any_failed_ = false;
  Stage stage_;
};

}  // namespace safe_sycl::device
