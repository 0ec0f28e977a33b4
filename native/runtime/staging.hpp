// Gives each region of a job an address that a user's kernel can use: host memory where it lies if
// the device can reach it, and otherwise a copy that is written back afterwards.
#pragma once

#include <memory>
#include <vector>

#include "job.hpp"

namespace safe_sycl {

class Staging {
 public:
  Staging(const Job& job, const OpenDevice& device) : job_(job), device_(device) {}

  void bring_in();
  void write_back();
  // Null for a host region that is only the source or target of a Copy.
  [[nodiscard]] void* address(std::size_t region) const { return staged_.at(region).address; }

 private:
  struct Staged {
    void* address = nullptr;
    std::shared_ptr<const Block> copy;
    bool write_back = false;
  };

  void stage_region(std::size_t index);
  [[nodiscard]] bool is_aligned(std::size_t index) const;

  const Job& job_;
  const OpenDevice& device_;
  std::vector<Staged> staged_;
};

}  // namespace safe_sycl
