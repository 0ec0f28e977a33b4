// The number of rows. Whoever finishes it passes a `count` of 1, because a count is never null.
#pragma once

#include "state.hpp"

namespace safe_sycl::engine {

struct RowCount {
  static constexpr Partial partial = Partial::count;

  std::int64_t rows = 0;

  static bool gives(const Instruction& instruction) { return instruction.type == Type::i64; }

  void add(std::int64_t more) { rows += more; }
  void merge(const RowCount& other) { add(other.rows); }
  void absorb(const PartialTotal& total) { add(total.words[0]); }

  TotalState finish(const Instruction& /*instruction*/, std::uint64_t /*count*/,
                    std::byte* out) const {
    return give(rows, out);
  }
};

template <class T>
using Count = RowCount;

}  // namespace safe_sycl::engine
