// Writes the kept rows of a piece to a program's outputs.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "passes.hpp"

namespace safe_sycl::device {

class Stores {
 public:
  // Finds the piece's failures. `written` is how many rows the outputs have so far. With
  // `may_write` and no way to lose a row, the same pass writes the rows.
  Stores(Passes& passes, std::uint64_t written, bool may_write);

  // Completes the outputs, and gives the number of rows that it added.
  std::uint64_t finish();

 private:
  struct Bits {
    Array bytes;
    std::int64_t output;
  };

  void add_stores(Lowering& pass, const Operand& position);

  Passes& passes_;
  std::uint64_t written_;
  std::uint64_t rows_;
  Beforehand counted_;
  std::vector<Bits> bitmaps_;
};

}  // namespace safe_sycl::device
