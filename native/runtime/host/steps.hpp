// The loop behind each instruction, and how each kind explains the failure of one row.
#pragma once

#include "tile.hpp"

namespace safe_sycl::host {

// sources.cpp
Step source_step(const Instruction& instruction);
failure explain_source(const Node& node, const Tile& tile, std::size_t row);

// apply.cpp
void apply_step(Node& node, Tile& tile);
failure explain_apply(Node& node, Tile& tile, std::size_t row);

// decimals.cpp
Step decimal_step(const Instruction& instruction);
failure explain_decimal(Node& node, Tile& tile, std::size_t row);

// logic.cpp
Step logic_step(const Instruction& instruction);

// stores.cpp
void store_step(Node& node, Tile& tile);

}  // namespace safe_sycl::host
