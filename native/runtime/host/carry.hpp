// What a program remembers from row to row. For a stream, it lasts from one job to the next.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "running.hpp"
#include "totals.hpp"

namespace safe_sycl::host {

class Carry {
 public:
  std::mutex in_use;
  std::optional<Program> program;  // of a stream's first batch, which the others must match
  bool finished = false;
  std::unique_ptr<Totals> totals;
  std::vector<std::unique_ptr<Running>> running;  // in the order of their instructions
};

}  // namespace safe_sycl::host
