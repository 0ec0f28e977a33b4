// The element-wise kernel for a call with no options, which must run at the speed of memory.
#pragma once

#include <cstdint>

#include "elementwise.hpp"

namespace safe_numbers::builtin {

template <class Rule, class... T>
struct plain_judge {
  static constexpr bool always_stores = true;
  std::uint64_t count;

  SAFE_NUMBERS_INLINE auto operator()(std::uint64_t /*index*/, T... operands) const {
    const auto result = Rule::apply(operands...);
    return verdict<result_t<Rule, T...>>{result.value, result.failed, false};
  }

  [[nodiscard]] SAFE_NUMBERS_INLINE failure explain(T... operands) const {
    return Rule::explain(operands...);
  }
};

// Operands of half the width cannot overflow, and testing for that costs a CPU far less than
// judging the product does.
template <raw_integer T>
SAFE_NUMBERS_INLINE outcome<T> multiply_if_short(T a, T b) {
  using bits = unsigned_t<T>;
  constexpr int half = bits_of<T> / 2;
  constexpr auto shift_up = [](T x) {
    return static_cast<bits>(static_cast<bits>(x) +
                             (is_signed<T> ? bits{1} << (half - 1) : bits{0}));
  };
  const bool too_long = static_cast<bits>(shift_up(a) | shift_up(b)) >> half != 0;
  if constexpr (half >= 32) {
    using short_type = integer_t<half, is_signed<T>>;
    return {multiply_whole(static_cast<short_type>(a), static_cast<short_type>(b)), too_long};
  } else {
    return {static_cast<T>(static_cast<modular_t<T>>(a) * static_cast<modular_t<T>>(b)), too_long};
  }
}

template <class Rule, class T>
struct plain {
  static constexpr unsigned length = chunk_length<T>;
  static constexpr bool checks_no_index = true;

  // `serial` should differ from launch to launch, so that a gate opened in one is shut in the next.
  void operator()(sycl::id<1> item, std::uint64_t count, out<T> result, in<T> a, in<T> b,
                  T a_scalar, T b_scalar, [[maybe_unused]] std::uint32_t serial) const {
    if (result.size() < count || item[0] * length >= count) return;
    const auto x = operand<length>(a, a_scalar, count, item);
    const auto y = operand<length>(b, b_scalar, count, item);
#ifdef SAFE_NUMBERS_DETAIL_HAS_GATES
    if constexpr (std::same_as<Rule, rules::mul> && raw_integer<T>) {
      const outcome<T> quick = multiply_if_short(x[0], y[0]);
      if (!through_gate(quick.failed, 1, serial))
        return store(result.data(), item, chunk<T, 1>{quick.value});
    }
#endif
    map_chunk(plain_judge<Rule, T, T>{count}, item, result, x, y);
  }

  // The CPU device's vectors are eight lanes unless it is told otherwise, which for narrow types is
  // a fraction of a register.
  static auto get(properties_tag /*tag*/) {
    namespace extension = sycl::ext::oneapi::experimental;
#ifndef __NVPTX__
    if constexpr (sizeof(T) <= 4) {
      return extension::properties{extension::sub_group_size<(sizeof(T) <= 2 ? 32 : 16)>};
    } else
#endif
      return extension::empty_properties_t{};
  }
};

}  // namespace safe_numbers::builtin
