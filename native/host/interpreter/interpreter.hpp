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

// Rows of a job that one thread takes.
struct Rows {
  std::uint64_t begin;
  std::uint64_t end;
  // Where in the outputs their values go. Their bits go to `begin`, so that no two threads write to
  // one byte of a bitmap.
  std::uint64_t output;
  // If they have been sifted: for each block, the rows that were kept, unless any of them may be.
  std::vector<std::optional<List<Pick>>> picks{};
};

class Interpreter {
 public:
  Interpreter(const Work& work, std::size_t thread);

  // From now on it advances these in place of the carry's.
  void use_running(const RunningValues& values);

  // Runs the rows, writes the kept ones to the outputs, and returns how many were kept. Unless
  // failures are skipped, it stops at the first.
  std::uint64_t run(const Rows& rows);
  // Runs only the sieve, and returns the most rows that run() can then keep.
  std::uint64_t sift(Rows& rows);

  // Those found since the last call, in row order.
  List<RowFailure> take_failures() { return std::exchange(failures_, {}); }
  // Unlike the list of failures, this counts the rows that were not described.
  std::uint64_t take_failed_rows() { return std::exchange(failed_rows_, 0); }

 private:
  void lay_out_buffers();
  void connect(Node& node);
  void put_off_float_checks();
  // Calls visit(first, rows) for each block, with the tile's inputs set, until it gives false.
  template <class Visit>
  bool for_each_block(const Rows& rows, Visit visit);
  void read_ahead(Place first, std::size_t rows);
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
