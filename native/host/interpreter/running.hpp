// The instructions whose value in a row depends on the rows before it: cumsum and previous.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "carried_failures.hpp"
#include "tile.hpp"

namespace safe_sycl::host {

// What such an instruction remembers if it has no `by`: for cumsum the bytes of a running<T>, and
// for previous the last value and its status.
struct RunningState {
  std::array<std::uint64_t, 4> words{};
  Status status = present;
};

class Running {
 public:
  virtual ~Running() = default;

  // Computes the node's value for a tile. A row whose sum does not fit is left holding the sum
  // before it, which its failure reports.
  virtual void advance(Node& node, Tile& tile) = 0;
  // A row that is left out for its failure must leave no trace, but that is known only once the
  // sinks have run. undo() then returns to the state at the latest checkpoint().
  virtual void checkpoint() = 0;
  virtual void undo() = 0;
  virtual failure explain_row(Node& node, Tile& tile, std::size_t row) const = 0;

  // These let another device compute some of the rows, as long as no failure is being carried.
  [[nodiscard]] virtual RunningState state() const = 0;
  virtual void set_state(const RunningState& state) = 0;

  // The rest let threads take shares of the rows, as running_shares.cpp describes.
  [[nodiscard]] virtual std::size_t groups() const = 0;
  // Another of its kind, which has seen no rows and will see about that many.
  [[nodiscard]] virtual std::unique_ptr<Running> new_share(std::uint64_t rows) const = 0;
  // `share` has seen just the rows that come next. It gets the state from before those rows, and
  // this moves on to the state after them.
  virtual void hand_over(Running& share) = 0;
  // Ends a series of hand_over() calls, and takes them all back unless they are to stand.
  virtual void end_shares(bool stand) = 0;

  CarriedFailures carried;
};

// In the order of their instructions.
using RunningValues = std::vector<std::unique_ptr<Running>>;

// `rows` is an estimate of how many rows it will see.
std::unique_ptr<Running> make_running(const Program& program, const Instruction& instruction,
                                      std::uint64_t rows);

}  // namespace safe_sycl::host
