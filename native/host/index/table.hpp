// Writes the table that engine/index_table.hpp describes.
#pragma once

#include <cstdint>
#include <span>

#include "../key_commands.hpp"
#include "first_rows.hpp"

namespace safe_sycl::host {

void write_table(std::span<const KeyColumn> keys, const Blocks& blocks, const FirstRows& first_rows,
                 std::span<std::uint64_t> table);

}  // namespace safe_sycl::host
