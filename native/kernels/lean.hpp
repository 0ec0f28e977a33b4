// The element-wise kernel for a call with no options, which must run at the speed of memory.
#pragma once

#include <cstdint>

#include "elementwise.hpp"

namespace safe_numbers::builtin {

template <class Rule, class... T>
struct lean_operation {
  static constexpr bool always_stores = true;
  std::uint64_t count;

  SAFE_NUMBERS_INLINE auto operator()(std::uint64_t /*index*/, T... operands) const {
    const auto result = Rule::apply(operands...);
    return element_result<result_t<Rule, T...>>{result.value, result.failed, false};
  }

  [[nodiscard]] SAFE_NUMBERS_INLINE failure explain(T... operands) const {
    return Rule::explain(operands...);
  }
};

template <class Rule, class T>
struct lean {
  static constexpr unsigned length = chunk_length<T>;
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, out<T> result, in<T> a, in<T> b, T a_scalar, T b_scalar) const {
    if (item[0] * length >= result.size()) return;
    map_chunk(lean_operation<Rule, T, T>{result.size()}, item, result,
              operand<length>(a, a_scalar, item), operand<length>(b, b_scalar, item));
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

#define SAFE_SYCL_LEAN_KERNEL(name, type)                    \
  using name##_##type##_lean = lean<rules::name, raw::type>; \
  SAFE_NUMBERS_KERNEL(name##_##type##_lean, result, a, b, a_scalar, b_scalar)
