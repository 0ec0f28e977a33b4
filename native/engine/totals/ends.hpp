// The first or the last value. Each comes with the position of its row, so the rows may be added in
// any order.
#pragma once

#include "state.hpp"

namespace safe_sycl::engine {

template <class T, bool IsLast>
struct End {
  using Position = std::int64_t;

  static constexpr Partial partial = IsLast ? Partial::last : Partial::first;

  Position position = IsLast ? INT64_MIN : INT64_MAX;
  T value{0};

  static bool gives(const Instruction& instruction) { return instruction.type == type_of<T>(); }

  SAFE_NUMBERS_INLINE void add(T x, Position at) { merge({at, x}); }

  SAFE_NUMBERS_INLINE void merge(const End& other) {
    if (IsLast ? other.position > position : other.position < position) *this = other;
  }

  // The kernels have already chosen the value.
  void absorb(const PartialTotal& total) { std::memcpy(&value, total.wide, sizeof value); }

  TotalState finish(const Instruction& /*instruction*/, std::uint64_t /*count*/,
                    std::byte* out) const {
    return give(value, out);
  }
};

template <class T>
using First = End<T, false>;
template <class T>
using Last = End<T, true>;

}  // namespace safe_sycl::engine
