// Tells the host which elements of large tables it needs in order to explain a few rows.
#pragma once

#include "../through_host.hpp"

namespace safe_sycl::device {

// It leaves out the tables that are quicker to download whole, and those that are searched. The
// program must have no running values.
LookedUp indexes_looked_up(const Context& context, const Piece& rows);

}  // namespace safe_sycl::device
