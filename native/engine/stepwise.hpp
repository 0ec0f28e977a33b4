// What the host tells the kernels that run any program, a piece of rows at a time. Each value is a
// column in the device's memory, and a PlacedInstruction says where.
#pragma once

#include <cstdint>

#include "format.hpp"
#include "status.hpp"
#include "totals/partial.hpp"

namespace safe_sycl::engine {

// An input. `start` counts its elements, or bits, to the piece's first row or to a table's start.
struct DeviceInput {
  std::uint64_t address = 0;
  std::uint64_t start = 0;
  std::uint64_t length = 0;
};

// An instruction with the addresses of its arrays. The address of one that it lacks is 0.
struct PlacedInstruction {
  Instruction instruction;
  DeviceInput column{};
  DeviceInput validity{};
  std::uint64_t data = 0;    // an element for each row
  std::uint64_t status = 0;  // a Status for each row
  // What another kernel needs or gives: the marks of a rule, the terms of a cumsum, or for
  // previous the running count of rows as u32.
  std::uint64_t extra = 0;
  // For previous: what each counted row holds, after the one from before the piece.
  std::uint64_t history = 0;
};

struct Remembered {
  std::uint64_t low;
  std::uint64_t high;
  std::uint64_t status;
};

// What a launch of the interpreter does with its instructions.
enum class Phase : std::uint8_t {
  compute,
  // For cumsum and previous, which need a running sum in between.
  count,
  remember,
};

// The kernels say which runs of this many rows hold a failure, and the host finds out what it is.
inline constexpr std::uint64_t rows_in_failed_tile = 256;

// Every bit of the word reaches the top bits of the hash.
constexpr std::uint64_t mix(std::uint64_t state, std::uint64_t word) {
  const std::uint64_t x = (state ^ word) * 0x9e3779b97f4a7c15;
  return (x ^ x >> 32) * 0xd6e8feb86659fd93;
}

}  // namespace safe_sycl::engine
