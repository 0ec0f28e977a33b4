// All the keys and totals of a program. Each thread adds to a part of its own, and the parts are
// merged only at the end. totals.cpp adds, and totals_finish.cpp makes the results.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "../execution.hpp"
#include "accumulators/accumulator.hpp"
#include "accumulators/ledger.hpp"
#include "group_table.hpp"
#include "totals_plan.hpp"

namespace safe_sycl::host {

class Totals {
 public:
  // Adding to a total takes about as long as this many instructions, which paces the prefetcher.
  static constexpr std::size_t turns_in_total = 3;

  struct Part {
    std::unique_ptr<GroupTable> table;                       // null with no keys
    std::vector<std::unique_ptr<Accumulator>> accumulators;  // one for each tally
    Ledger ledger;

    // One more than the highest group.
    [[nodiscard]] std::size_t size() const { return table ? table->size() : only_group + 1; }
  };

  // `rows` is about how many rows there will be.
  Totals(const Program& program, std::uint64_t rows);

  // Makes a part for each of this many threads. Call it before they start.
  void expect_threads(std::size_t threads);
  Part& part(std::size_t thread) { return *parts_[thread]; }

  // Adds the tile's kept rows to every tally. It returns false as Accumulator::add does.
  bool add(Part& part, Tile& tile) const;
  // Whether add() can be trusted to return false for every float that fails its row at that total.
  [[nodiscard]] bool notices_bad_floats(std::int64_t sink) const;

  // `inputs` hold the tables that rank keys.
  void finish(const Program& program, std::span<const Column> inputs, Outcome& outcome);

 private:
  void close_parts(const Program& program, std::span<const Column> inputs);
  void make_columns(const Program& program, std::size_t groups, Outcome& outcome) const;
  void finish_keys(std::size_t key, std::span<const Member> members, std::byte* values,
                   std::uint8_t* states) const;
  void finish_bucket(const Program& program, std::span<const Member> members, std::size_t groups,
                     std::size_t first, Outcome& outcome) const;

  TotalsPlan plan_;
  std::uint64_t rows_;
  std::shared_ptr<CommonLayout> keys_;  // null with no keys
  std::vector<std::unique_ptr<Part>> parts_;
};

}  // namespace safe_sycl::host
