// The host's part in a program that runs on a device. It keeps the totals and running values, finds
// out what failed in a tile, and takes the rows that must be gone through one by one.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "../host/carry.hpp"
#include "workspace.hpp"

namespace safe_sycl::device {

class ThroughHost {
 public:
  ThroughHost(const Context& context, const std::atomic<bool>& cancelled);

  [[nodiscard]] host::Carry& carry() const { return *carry_; }
  // Its `rows` are those written so far.
  [[nodiscard]] Outcome& outcome() { return outcome_; }
  // There is no need to go on.
  [[nodiscard]] bool has_stopped() const;
  // Whether a running value has a failure to pass on to later rows.
  [[nodiscard]] bool carries_a_failure() const;

  // Does all the work of these rows.
  void run(const Piece& piece);
  // Only adds their failures to the outcome. The device has found at least one.
  void explain(const Piece& piece);
  Outcome finish();

 private:
  Outcome execute(const Piece& piece, const std::shared_ptr<host::Carry>& carry, bool last,
                  std::vector<Region>& regions);
  void write_output(std::size_t index, const Region& made, std::uint64_t rows) const;

  const Context& context_;
  const std::atomic<bool>& cancelled_;
  std::shared_ptr<host::Carry> carry_;
  Execution own_;
  Outcome outcome_;
};

}  // namespace safe_sycl::device
