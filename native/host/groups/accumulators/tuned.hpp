// The accumulators that are faster or smaller than adding one row at a time to a list of states.
#pragma once

#include <memory>

#include "../../interpreter/neutral.hpp"
#include "accumulator.hpp"

namespace safe_sycl::host {

// A count is of the rows in which the operands are present, or of `all_rows`.
std::unique_ptr<Accumulator> make_count(bool all_rows);
std::unique_ptr<Accumulator> make_integer_sum();
std::unique_ptr<Accumulator> make_grouped_float_sum();

// These take no keys.
std::unique_ptr<Accumulator> make_integer_dot();
std::unique_ptr<Accumulator> make_float_sum();
std::unique_ptr<Accumulator> make_float_dot();
std::unique_ptr<Accumulator> make_extreme(Type type, bool greatest);

}  // namespace safe_sycl::host
