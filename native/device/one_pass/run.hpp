#pragma once

#include <array>

#include "../through_host.hpp"

namespace safe_sycl::device {

inline constexpr std::array one_pass_kernels{"sample_columns", "one_pass_formula"};

// Runs a piece that has been brought to the device in one pass. False if its values are too large
// for that or a row fails, in which case nothing has been added or counted as written.
bool run_one_pass(const Context& context, const Piece& piece, ThroughHost& host);

}  // namespace safe_sycl::device
