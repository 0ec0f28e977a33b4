// The least or the greatest value.
#pragma once

#include "float_rules.hpp"
#include "state.hpp"

namespace safe_sycl::engine {

template <class T, bool IsGreatest>
struct Extreme {
  using Bits = ordered_t<T>;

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

  void absorb(const PartialTotal& total) {
    const auto take = [&]<class Key>(Key key) {
      using Own = integer_t<bits_of<Key>, is_signed<Bits>>;
      merge({static_cast<Bits>(static_cast<Own>(IsGreatest ? key : ~key) ^ min_of<Own>)});
    };
    // Beside wide values, a key of zero stands for no narrow one.
    if (total.wide == nullptr || total.words[0] != 0) take(static_cast<raw::u64>(total.words[0]));
    if (total.wide != nullptr)
      take(raw::u128{raw::i128{total.wide[1], static_cast<raw::u64>(total.wide[0])}});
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
