// What a program remembers from row to row. For a stream, it lasts from one job to the next.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "groups/totals.hpp"
#include "interpreter/running.hpp"

namespace safe_sycl::host {

class Carry {
 public:
  std::mutex in_use;
  std::optional<Program> program;  // of a stream's first batch, which the others must match
  bool finished = false;
  std::unique_ptr<Totals> totals;
  std::vector<std::unique_ptr<Running>> running;  // in the order of their instructions

  // For whoever holds `in_use`.
  [[nodiscard]] Totals& open_totals() const {
    if (!totals) throw Fault(Fault::Code::argument, "the stream's totals have been finished");
    return *totals;
  }
};

}  // namespace safe_sycl::host
