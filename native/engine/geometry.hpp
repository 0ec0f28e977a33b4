// The sizes that a built-in kernel and the code that launches it both work from.
#pragma once

#include <cstddef>
#include <cstdint>

namespace safe_sycl::engine {

// How many elements a work-item takes at once. An NVIDIA card reaches its bandwidth only with 16
// bytes a work-item. Other devices take one element, because the SYCL CPU device turns neighbouring
// work-items into vector lanes.
constexpr unsigned chunk_length_for(bool nvidia, std::size_t widest_bytes) {
  return nvidia ? static_cast<unsigned>(16 / widest_bytes) : 1;
}

// A running sum takes up to three launches, which sum the tiles, sum those in blocks if they are
// floats, and then run through each tile from the sum of all before it.
enum class scan_phase : std::uint8_t { tiles, blocks, prefixes };

// How many chunks of integers a work-item takes in one round.
inline constexpr unsigned scan_chunks = 4;
inline constexpr std::size_t scan_block = 256;

constexpr std::size_t scan_blocks(std::size_t tiles) {
  return (tiles + scan_block - 1) / scan_block;
}

}  // namespace safe_sycl::engine
