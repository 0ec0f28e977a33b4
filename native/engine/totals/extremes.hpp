// The least or the greatest value.
#pragma once

#include "float_rules.hpp"
#include "state.hpp"

namespace safe_sycl::engine {

template <class T, bool IsGreatest>
struct Extreme {
  using Bits = ordered_bits<T>;

  static constexpr Partial partial = IsGreatest ? Partial::max : Partial::min;

  Bits best = to_ordered(worst());

  static bool gives(const Instruction& instruction) { return instruction.type == type_of<T>(); }

  // The value that changes nothing when it is added.
  static T worst() {
    if constexpr (raw_float<T>) {
      return with_sign<T>(infinity_bits<T>, IsGreatest);
    } else {
      return IsGreatest ? min_of<T> : max_of<T>;
    }
  }

  SAFE_NUMBERS_INLINE void add(T x) { merge({to_ordered(x)}); }

  SAFE_NUMBERS_INLINE void merge(const Extreme& other) {
    if constexpr (is_wide<Bits>) {
      // A new best is rare, so comparing the upper limbs is nearly always enough.
      using Upper = integer_t<64, is_signed<Bits>>;
      const auto own = static_cast<Upper>(best.upper());
      const auto offered = static_cast<Upper>(other.best.upper());
      if (IsGreatest ? offered < own : own < offered) [[likely]]
        return;
    }
    best = (IsGreatest ? best < other.best : other.best < best) ? other.best : best;
  }

  void absorb(const PartialTotals& partials, std::size_t entry) {
    raw::u128 key{partials.words > 1 ? partials.word(entry, 1) : 0, partials.word(entry, 0)};
    // Zero stands for no value, or for the worst one.
    if (key == 0) return;
    if (!IsGreatest) key = ~key;
    merge({partials.held_as_i64
               ? static_cast<Bits>(static_cast<std::int64_t>(key) ^ min_of<std::int64_t>)
               : static_cast<Bits>(static_cast<Bits>(key) ^ min_of<Bits>)});
  }

  TotalState finish(const Instruction& /*instruction*/, std::uint64_t /*count*/,
                    std::byte* out) const {
    return give(from_ordered<T>(best), out);
  }
};

template <class T>
using Least = Extreme<T, false>;
template <class T>
using Greatest = Extreme<T, true>;

}  // namespace safe_sycl::engine
