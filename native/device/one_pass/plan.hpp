// Turns a program into the actions of engine/one_pass.hpp, if it can prove that 64 bits will do.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "../../engine/one_pass.hpp"
#include "../../host/groups/totals.hpp"
#include "../pieces.hpp"

namespace safe_sycl::device {

struct Range {
  __int128_t low;
  __int128_t high;
};

// Whether each of its instructions can run in one pass. It must also have no nulls in these rows.
bool suits_one_pass(const engine::Program& program, const Piece& piece);

struct Assumptions {
  const engine::Program& program;
  const Piece& piece;
  const host::Totals* totals;
  std::span<const Range> inputs;
  // For each key, the values that get a group. If empty, they follow from the inputs.
  std::span<const Range> keys;
};

// A store's `target` is still its output, and a total's is its source in the host's totals.
struct OnePassPlan {
  std::vector<engine::one_pass::Action> actions;
  std::vector<Range> keys;
  std::size_t saved = 0;  // how many values it keeps in local memory at once
};

std::optional<OnePassPlan> plan_one_pass(const Assumptions& given);

}  // namespace safe_sycl::device
