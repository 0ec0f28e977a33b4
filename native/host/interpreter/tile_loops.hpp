// The loop behind each instruction, and how each kind explains the failure of one row.
#pragma once

#include "tile.hpp"

namespace safe_sycl::host {

// loads.cpp
TileLoop load_loop_for(Type type);
TileLoop constant_loop_for(Type type);
TileLoop lookup_loop_for(Type type);
void load_bits_loop(Node& node, Tile& tile);
void load_wide_loop(Node& node, Tile& tile);
void row_index_loop(Node& node, Tile& tile);
failure explain_load_wide(Node& node, Tile& tile, std::size_t row);

// probes.cpp
void find_loop(Node& node, Tile& tile);
void search_loop(Node& node, Tile& tile);

// is_in.cpp
void is_in_loop(Node& node, Tile& tile);

// apply.cpp
void apply_loop(Node& node, Tile& tile);
failure explain_apply(Node& node, Tile& tile, std::size_t row);

// decimals.cpp
void decimal_loop(Node& node, Tile& tile);
void scale_loop(Node& node, Tile& tile);
void float_to_decimal_loop(Node& node, Tile& tile);
TileLoop decimal_to_float_loop_for(Type type);
failure explain_decimal(Node& node, Tile& tile, std::size_t row);

// logic.cpp
void both_loop(Node& node, Tile& tile);
void either_loop(Node& node, Tile& tile);
void choose_loop(Node& node, Tile& tile);
void coalesce_loop(Node& node, Tile& tile);
void is_null_loop(Node& node, Tile& tile);
void or_null_loop(Node& node, Tile& tile);
void ensure_loop(Node& node, Tile& tile);
void pair_loop(Node& node, Tile& tile);

// stores.cpp
void store_loop(Node& node, Tile& tile);

}  // namespace safe_sycl::host
