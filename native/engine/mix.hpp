// One round of the hash of a key's words, on the host and in the kernels.
#pragma once

#include <cstdint>

namespace safe_sycl::engine {

// Every bit of the word reaches the top bits of the hash.
constexpr std::uint64_t mix(std::uint64_t state, std::uint64_t word) {
  const std::uint64_t x = (state ^ word) * 0x9e3779b97f4a7c15;
  return (x ^ x >> 32) * 0xd6e8feb86659fd93;
}

}  // namespace safe_sycl::engine
