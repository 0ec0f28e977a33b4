// Which loop runs each instruction on the host, and how the failure of one of its rows is
// explained.
#pragma once

#include <cstddef>

#include "../execution.hpp"
#include "tile.hpp"

namespace safe_sycl::host {

// The node's operands must be connected.
TileLoop loop_for(const Node& node);

// The loop of a sink only raises its operand's failures. Nothing is written or added up until every
// sink has done so, because a row that fails at any of them must reach none.
void raise_loop(Node& node, Tile& tile);
// As raise_loop, but it also fails the rows whose floats the total cannot take.
void float_total_loop(Node& node, Tile& tile);
bool adds_floats(const Node& node);

// Works out why a row failed, since the loops only note that it did. `status` names the instruction
// that failed. The result's `sink` is left for the caller to set.
RowFailure describe_failure(Tile& tile, Status status, std::size_t row);

}  // namespace safe_sycl::host
