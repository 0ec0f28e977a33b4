#pragma once

#include <cstdint>

namespace safe_sycl::engine {

// A value's state in one row: present, null, or which instruction failed.
using Status = std::uint16_t;
inline constexpr Status present = 0;
inline constexpr Status null = 1;
inline constexpr Status first_failure = 2;

// The bits of a byte that holds the `failed` and `flagged` of one row's element_result.
inline constexpr std::uint8_t row_failed = 1;
inline constexpr std::uint8_t row_flagged = 2;

}  // namespace safe_sycl::engine
