// Runs a program over rows, a tile at a time, on one thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "../system/pages.hpp"
#include "../work.hpp"
#include "sieve.hpp"
#include "tile.hpp"

namespace safe_sycl::host {

class Interpreter {
 public:
  Interpreter(const Work& work, std::size_t thread);

  // Runs those rows, writes the kept ones to the outputs from position `begin`, and returns how
  // many were kept. Unless failures are skipped, it stops at the first.
  std::uint64_t run(std::uint64_t begin, std::uint64_t end);

  // Those found since the last call, in row order.
  List<RowFailure> take_failures() { return std::exchange(failures_, {}); }
  // Unlike the list of failures, this counts the rows that were not described.
  std::uint64_t take_failed_rows() { return std::exchange(failed_rows_, 0); }

 private:
  void lay_out_buffers();
  void connect(Node& node, std::size_t& running);
  void put_off_float_checks();
  void enter_segment(std::size_t segment, std::uint64_t rows);
  // Runs so many rows from `first` on, or only those that are picked. False if the run must stop.
  bool run_block(Place first, std::size_t rows, std::optional<Picks> picks);
  // Returns how many of the tile's rows it dealt with.
  std::size_t run_tile();
  void compute();
  // Stores the kept rows and adds them to the totals. False if a total met a float that it refuses.
  bool commit();
  void report(const Raised& raised);

  const Work& work_;
  Totals::Part* part_ = nullptr;
  Pages memory_;
  Tile tile_;
  std::vector<Node*> per_tile_;  // every node but the constants
  std::vector<Node*> stores_;
  std::optional<Sieve> sieve_;
  std::size_t tile_rows_ = 0;  // how many rows the next tile may have
  // The float totals whose rows are checked only once something has failed.
  std::vector<Node*> unchecked_totals_;
  List<RowFailure> failures_;
  std::uint64_t failed_rows_ = 0;
};

}  // namespace safe_sycl::host
