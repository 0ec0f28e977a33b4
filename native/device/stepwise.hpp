// Runs any program on a piece of rows, one instruction after another, each over all the rows.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "through_host.hpp"

namespace safe_sycl::device {

std::vector<std::string> stepwise_kernels(const Program& program);

// How many rows its temporary columns leave room for.
std::uint64_t stepwise_rows(const Program& program, const DeviceInfo& device);

// `brought` is the same rows as `piece`, perhaps nearer to the device.
void run_stepwise(const Context& context, const Piece& piece, const Piece& brought,
                  ThroughHost& host);

// The values of a piece's rows, once they have been computed.
struct Computed {
  std::uint64_t rows;
  Array program;
  Array kept;
};

// stepwise_totals.cpp
void add_to_totals(Workspace& space, const Computed& computed, host::Carry& carry);
// The most that the program's sums of floats can need for one group, or 0 if it has no keys.
std::uint64_t float_total_bytes(const Program& program);

}  // namespace safe_sycl::device
