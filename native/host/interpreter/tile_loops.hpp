// The loop behind each instruction, and how each kind explains the failure of one row.
#pragma once

#include "tile.hpp"

namespace safe_sycl::host {

// sources.cpp
TileLoop load_loop(const Instruction& instruction);
failure explain_load(const Node& node, const Tile& tile, std::size_t row);

// apply.cpp
void apply_loop(Node& node, Tile& tile);
failure explain_apply(Node& node, Tile& tile, std::size_t row);

// decimals.cpp
TileLoop decimal_loop(const Instruction& instruction);
failure explain_decimal(Node& node, Tile& tile, std::size_t row);

// logic.cpp
TileLoop logic_loop(const Instruction& instruction);

// stores.cpp
void store_loop(Node& node, Tile& tile);

}  // namespace safe_sycl::host
