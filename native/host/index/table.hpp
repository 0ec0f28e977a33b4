// Writes the table that engine/index_table.hpp describes.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "../key_commands.hpp"

namespace safe_sycl::host {

// `first_rows` has the first row of each number.
void write_table(std::span<const KeyColumn> keys, std::span<const std::uint32_t> first_rows,
                 std::span<std::uint64_t> table, const std::atomic<bool>& cancelled);

}  // namespace safe_sycl::host
