// The tasks that lib/csv/splitter.ts calls.
#pragma once

#include "task.hpp"

namespace safe_sycl::host {

// Splits the first record of some bytes, to try it as a header.
void split_csv_line(Task& task);

// Splits a block into rows, and reads the wanted fields of each.
void read_csv_block(Task& task);

}  // namespace safe_sycl::host
