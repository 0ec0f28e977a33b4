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

template <class Rule, class... T>
struct plain {
  using R = result_t<Rule, T...>;
  static constexpr unsigned length = chunk_length<R, T...>;
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, std::uint64_t count, out<R> result, in<T>... arrays,
                  T... scalars) const {
    if (result.size() < count || item[0] * length >= count) return;
    map_chunk(plain_judge<Rule, T...>{count}, item, result,
              operand<length>(arrays, scalars, count, item)...);
  }

  // The CPU device's vectors are eight lanes unless it is told otherwise, which for narrow types is
  // a fraction of a register.
  static auto get(properties_tag /*tag*/) {
    namespace extension = sycl::ext::oneapi::experimental;
#ifndef __NVPTX__
    if constexpr (sizeof(R) <= 4) {
      return extension::properties{extension::sub_group_size < sizeof(R) == 1 ? 32 : 16 > };
    } else
#endif
      return extension::empty_properties_t{};
  }
};

}  // namespace safe_numbers::builtin
