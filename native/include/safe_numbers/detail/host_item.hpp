// How a kernel that is compiled for the host knows its work-item and its error record.
#pragma once

#include <cstdint>
#include <safe_numbers/detail/config.hpp>
#include <safe_numbers/detail/error_record.hpp>

#ifdef SAFE_NUMBERS_DETAIL_HOST_KERNELS

// Returns `item`. Only a library that runs work-items one by one defines it.
extern "C" [[gnu::const]] std::uint64_t safe_numbers_item_in_memory(std::uint64_t item) noexcept;

namespace safe_numbers::detail {

// Twice the linear id, plus one. With a type of its own, no other store can seem to change it.
enum class item_mark : std::uint64_t {};

static thread_local item_mark host_mark;
static thread_local error_record* host_record;

SAFE_NUMBERS_INLINE void mark_item(std::uint64_t item) { host_mark = item_mark{item << 1 | 1}; }

// Work-items that run as vector lanes share the one variable, so each has its own id only if the
// optimiser hands it straight from the store to this load. Only then does it know the lowest bit.
// A kernel in which any load is left needs the function above, and so is not linked for lanes.
SAFE_NUMBERS_INLINE std::uint64_t host_item() {
  const auto mark = static_cast<std::uint64_t>(host_mark);
  return __builtin_constant_p(mark & 1) ? mark >> 1 : safe_numbers_item_in_memory(mark >> 1);
}

}  // namespace safe_numbers::detail

#endif
