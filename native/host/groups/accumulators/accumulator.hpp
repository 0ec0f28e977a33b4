// An accumulator holds one thread's states of one tally, one for each group, and adds tiles to
// them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "../../../engine/totals/state.hpp"
#include "../group_order.hpp"
#include "../totals_plan.hpp"
#include "ledger.hpp"

namespace safe_sycl::host {

struct Groups {
  const GroupId* ids;  // for each row of the tile, or null with no keys
  std::size_t size;    // one more than the highest
  Ledger* ledger;      // null unless sums may be entered in it
};

class Accumulator;

// Asks for one total of some consecutive groups.
struct Request {
  const Instruction& instruction;
  std::span<const Accumulator* const> parts;  // one for each thread, all of one class
  std::span<const Member> members;
  const std::int64_t* counts;  // the number of values in each group, or null to take it as 1
  std::byte* values;
  std::uint8_t* states;
};

class Accumulator {
 public:
  virtual ~Accumulator() = default;

  // Makes room for the groups below this number.
  virtual void expect(std::size_t groups) = 0;
  virtual void renumber(const Renumbering& renumbering) = 0;

  // Adds the kept rows whose operands are present. It may return false if it meets a float that
  // fails its row, after which its totals mean nothing.
  virtual bool add(Node& sink, Tile& tile, Groups groups) = 0;
  // Takes back the sum of the terms that it entered in the ledger for a group, in those units.
  virtual void take(GroupId /*group*/, std::int64_t /*sum*/, int /*exponent*/) {}
  // True if add() always returns false for such a float, so that the rows need no check beforehand.
  [[nodiscard]] virtual bool notices_bad_floats() const { return false; }

  virtual void finish(const Request& request) const = 0;
};

std::unique_ptr<Accumulator> make_accumulator(const Tally& tally, bool grouped);

}  // namespace safe_sycl::host
