// Three ways for a job to use the memory of typed arrays and DataViews. Each refuses an array that
// has become shorter than its region. A resizable buffer can still shrink, so lib/ never passes
// one.
#pragma once

#include <napi.h>

#include <memory>
#include <span>
#include <vector>

#include "job_reader.hpp"

namespace safe_sycl::binding {

// Uses the memory without holding it, which is safe for a job that ends before any JavaScript runs.
void borrow_memory(Job& job, std::span<const View> views);

// Shares ownership of the memory, which then stays valid if its buffer is collected or transferred,
// and any thread may let go of it. Another addon's memory also needs a TeardownWatch.
// can_hold_memory() must be true.
void hold_memory(Job& job, std::span<const View> views);
bool can_hold_memory();

// Where memory cannot be held, a job works on copies, and its results are copied back.
class Copies {
 public:
  Copies(const Job& job, std::span<const View> views);

  void copy_in(Job& job);
  // False if a written array has been detached meanwhile, and so cannot get its values.
  [[nodiscard]] bool copy_back() const;

 private:
  struct Entry {
    std::size_t region;
    Napi::Reference<Napi::Value> array;
    std::size_t bytes;
    bool written;
    std::shared_ptr<std::byte> copy;
  };

  std::vector<Entry> entries_;
};

}  // namespace safe_sycl::binding
