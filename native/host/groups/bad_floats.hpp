// The floats that a total cannot take, such as a NaN. Its row in the table of totals says which.
#pragma once

#include <cstddef>

#include "../interpreter/tile.hpp"

namespace safe_sycl::host {

// Marks the rows that hold such a float as failed, in the sink's own status.
void find_bad_floats(Node& sink, Tile& tile);
failure explain_bad_float(Node& sink, Tile& tile, std::size_t row);

}  // namespace safe_sycl::host
