// A stable sort of rows on the host.
#pragma once

#include <atomic>
#include <span>

#include "../key_commands.hpp"

namespace safe_sycl::host {

// engine/format.hpp says what `order` and `ranks` get. Either may be empty. Once `cancelled` is
// set, it soon returns, and they mean nothing.
void sort_rows(std::span<const KeyColumn> columns, std::size_t rows, std::span<std::uint32_t> order,
               std::span<std::uint32_t> ranks, const std::atomic<bool>& cancelled);

void sort(const Sort& command, std::span<const Region> regions, const std::atomic<bool>& cancelled);

}  // namespace safe_sycl::host
