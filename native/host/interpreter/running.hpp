// The instructions whose value in a row depends on the rows before it: cumsum and previous.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "tile.hpp"

namespace safe_sycl::host {

// What one with no `by` remembers: the bytes of a running<T>, or the last value and its status.
struct RunningState {
  std::array<std::uint64_t, 4> words{};
  Status status = present;
};

class Running {
 public:
  virtual ~Running() = default;

  // Makes the node's value. A row in which it fails holds the state before that row.
  virtual void advance(Node& node, Tile& tile) = 0;
  // A row that fails in the end must leave no trace, so a tile can be taken back: undo() returns to
  // the state at the latest checkpoint().
  virtual void checkpoint() = 0;
  virtual void undo() = 0;
  virtual failure explain_row(Node& node, Tile& tile, std::size_t row) const = 0;

  // For a device that takes some of the rows.
  [[nodiscard]] virtual RunningState state() const = 0;
  virtual void set_state(const RunningState& state) = 0;
};

// `rows` is about how many there will be.
std::unique_ptr<Running> make_running(const Program& program, const Instruction& instruction,
                                      std::uint64_t rows);

}  // namespace safe_sycl::host
