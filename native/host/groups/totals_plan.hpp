// Works out what must be added up for a program's totals, and what each result is made from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "../../engine/program.hpp"
#include "../../engine/totals/partial.hpp"

namespace safe_sycl::host {

// One thing that is added up for each group. Totals such as a sum and a mean can share a tally.
struct Tally {
  engine::Op op;   // a total of its family
  std::int64_t a;  // `none` for a count of all the rows
  std::int64_t b;
  engine::Type type;                       // of its operands
  std::int64_t sink;                       // an instruction whose status says which rows count
  std::optional<engine::Partial> partial;  // if kernels can add it up
};

// One column of the outcome: a key or a total.
struct PlannedResult {
  std::int64_t sink;
  std::size_t place;  // in `keys` for a key, and in `tallies` for a total
  // The tally that counts the total's values, if it may have none or needs their number.
  std::optional<std::size_t> counts{};
};

struct TotalsPlan {
  explicit TotalsPlan(const engine::Program& program);

  std::vector<std::int64_t> keys;  // the instructions that make them
  std::vector<Tally> tallies;
  std::vector<PlannedResult> results;
};

}  // namespace safe_sycl::host
