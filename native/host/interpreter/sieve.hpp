// Runs a program's first filters ahead of the rest of it, over a block of many tiles. The rest then
// works on full tiles of the kept rows alone, and never reads the others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tile.hpp"

namespace safe_sycl::host {

using Picks = std::span<const Pick>;

class Sieve {
 public:
  static constexpr std::size_t block_rows = 16384;

  // Whether the program starts with a filter that can run ahead.
  static bool serves(const Program& program);

  // The tile's nodes must be connected.
  Sieve(const Program& program, Tile& tile);

  // The kept rows among the `rows` from `first` on, which last until the next call. It gives
  // nothing if a row fails, or if the first tile keeps more than `most_share` of its rows. The
  // whole program must then run on the block.
  std::optional<Picks> sift(Place first, std::size_t rows, double most_share);

  // The nodes that are left to run on the kept rows, in order.
  [[nodiscard]] const std::vector<Node*>& rest() const { return rest_; }

 private:
  // Computes `nodes`, and then raises the failures of `value`. If `filters`, that is a condition.
  struct Test {
    std::vector<Node*> nodes;
    Node* value;
    bool filters;
  };
  // Tests that follow each other, of which only the first reads a new column.
  using Stage = std::vector<Test>;

  void add_test(Node& value, bool filters, std::vector<bool>& computed);
  bool run(const Stage& stage);
  void note_kept(std::size_t first_row);
  bool narrow_down(const Stage& stage, Place first);

  Tile& tile_;
  std::vector<Stage> stages_;
  std::vector<Node*> rest_;
  std::vector<Pick> picks_;
  std::size_t picked_ = 0;
};

}  // namespace safe_sycl::host
