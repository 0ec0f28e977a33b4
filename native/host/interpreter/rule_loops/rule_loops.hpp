// The loops that apply one rule at one type to a tile. They take minutes to compile, so they
// include neither the tile nor the format of programs, which change far more often.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "../../../engine/rule_table.hpp"

namespace safe_sycl::host {

using namespace engine;

using Operands = std::array<const void*, 3>;

struct RuleOptions {
  Policy policy;
  rounding mode;
  const void* low;  // both null with no bounds
  const void* high;
};

// In each of these, the result must not overlap an operand.
struct RuleLoops {
  // Null for all but the commonest rules. It ignores policy and bounds, and returns whether any row
  // failed.
  bool (*quick)(std::size_t rows, void* result, const void* a, const void* b, const void* c);
  // Sets row_failed or row_flagged in each row's byte of `flags`, and returns the OR of them all.
  std::uint8_t (*general)(std::size_t rows, void* result, const Operands& operands,
                          const RuleOptions& options, std::uint8_t* flags);
  failure (*explain)(std::size_t row, const Operands& operands, const RuleOptions& options);
};

// There are over a thousand loops, so several files each make a part of them.
inline constexpr std::size_t rule_parts = 4;

template <std::size_t Part>
const RuleLoops* loops_in_part(Rule rule, Type type);

// The rule must take operands of that type.
const RuleLoops& loops_of(Rule rule, Type type);

}  // namespace safe_sycl::host
