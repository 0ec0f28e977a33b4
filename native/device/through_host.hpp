// The host's part in a program that runs on a device. It keeps the running values, finds out what
// failed in a tile, and takes the rows that must be gone through one by one.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "../host/carry.hpp"
#include "table_mirror.hpp"
#include "workspace.hpp"

namespace safe_sycl::device {

// By input, the only elements of a table that some rows read. They may read all of any other.
using LookedUp = std::map<std::size_t, std::vector<std::uint64_t>>;

class ThroughHost {
 public:
  explicit ThroughHost(const Context& context);

  // Its `rows` are those written so far.
  [[nodiscard]] Outcome& outcome() { return outcome_; }
  // There is no need to go on.
  [[nodiscard]] bool has_stopped() const;
  // Whether a running value has a failure to pass on to later rows.
  [[nodiscard]] bool carries_a_failure() const;
  // Those of the running values, in the order of their instructions.
  [[nodiscard]] std::vector<host::RunningState> running_states() const;
  void set_running_states(const std::vector<host::RunningState>& states);

  // Does all the work of these rows.
  void run(const Piece& piece);
  // Only adds their failures to the outcome. The device has found at least one.
  void explain(const Piece& piece, const LookedUp& looked_up);
  Outcome finish();

 private:
  Outcome execute(const Piece& piece, const std::shared_ptr<host::Carry>& carry, bool last,
                  std::vector<Region>& regions, const LookedUp& looked_up = {});
  Region mirrored(std::size_t input, const Extent& table, const LookedUp& looked_up);
  void lap() const;
  void write_output(std::size_t index, const Region& made, std::uint64_t rows) const;

  const Context& context_;
  std::shared_ptr<host::Carry> carry_;
  Execution own_;
  Outcome outcome_;
  std::map<std::size_t, TableMirror> mirrors_;  // by input
};

// Does all the work of an execution whose arrays may be on a device.
Outcome run_on_host(const Context& context);

// A piece of no rows, with only the tables that rank keys. The last segment has them.
Piece ranks_of_keys(const Execution& execution, std::span<const Region> regions);

}  // namespace safe_sycl::device
