// Gives each region of a job an address that kernels can use: host memory where it lies if the
// device can reach it, and otherwise a copy that is written back afterwards.
#pragma once

#include <memory>
#include <vector>

#include "job.hpp"

namespace safe_sycl {

class Staging {
 public:
  Staging(const Job& job, Stream& stream, Memory& memory)
      : job_(job), stream_(stream), memory_(memory) {}

  void bring_in(bool device_shares_host_memory);
  void write_back();
  // Null for a host region that is only the end of a Copy.
  [[nodiscard]] void* address(std::size_t region) const { return places_.at(region).address; }

 private:
  struct Place {
    void* address = nullptr;
    std::shared_ptr<const Block> copy;
    bool write_back = false;
  };

  void place_host_region(std::size_t index, bool device_shares_host_memory);
  [[nodiscard]] bool is_aligned(std::size_t index) const;

  const Job& job_;
  Stream& stream_;
  Memory& memory_;
  std::vector<Place> places_;
};

}  // namespace safe_sycl
