// The element-wise kernel for any policy, nulls, bounds and rounding. Given no result array, it
// only checks. Given `marks`, it writes one for each element there and reports nothing.
#pragma once

#include <cstdint>

#include "../engine/status.hpp"
#include "elementwise.hpp"

namespace safe_numbers::builtin {

template <class Row, class... T>
struct general_operation : element_operation<Row, T...> {
  using R = typename element_operation<Row, T...>::R;
  static constexpr bool always_stores = false;

  std::uint64_t count;
  bitmap validity;
  out<std::uint8_t> marks;

  SAFE_NUMBERS_INLINE element_result<R> operator()(std::uint64_t index, T... operands) const {
    element_result<R> element = element_operation<Row, T...>::operator()(operands...);
    if (marks.size() != 0) {
      marks.data()[index] = (element.failed ? row_failed : 0) | (element.flagged ? row_flagged : 0);
      return {element.value, false, false};
    }
    if (validity.present && !validity.holds(index)) {
      return {R{0}, false, this->policy == Policy::checked};
    }
    if constexpr (chunk_length<R, T...> > 1) element.flagged &= index < count;
    return element;
  }
};

template <class Row, class... T>
struct general {
  using R = typename element_operation<Row, T...>::R;
  static constexpr unsigned length = chunk_length<R, T...>;
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, std::uint64_t count, out<R> result, in<T>... arrays,
                  T... scalars, in<std::uint8_t> validity, bool masked, inout<std::uint32_t> flags,
                  out<std::uint8_t> marks, std::uint8_t policy, std::uint8_t mode, bool bounded,
                  R low, R high) const {
    const std::uint64_t first = item[0] * length;
    if (first >= count) return;
    const general_operation<Row, T...> operation{
        {static_cast<Policy>(policy), static_cast<rounding>(mode), bounded, low, high},
        count,
        {validity, masked, count},
        marks};
    [[maybe_unused]] const std::uint32_t flagged =
        map_chunk(operation, item, result, operand<length>(arrays, scalars, item)...);

    if constexpr (Row::has_policies) {
      if (flags.size() == 0) return;
      // The host fills the bitmap: with zeros for `overflowed`, and with ones for `validity`, whose
      // bits past the end are cleared here.
      std::uint32_t flips = flagged << first % 32;
      if (operation.policy == Policy::checked && first + length >= count && count % 32 != 0) {
        flips |= ~std::uint32_t{0} << count % 32;
      }
      if (flips == 0) return;
      sycl::atomic_ref<std::uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::device,
                       sycl::access::address_space::global_space>(flags.data()[first / 32]) ^=
          flips;
    }
  }
};

}  // namespace safe_numbers::builtin

#define SAFE_SYCL_GENERAL_KERNEL(name, row, type, ...)                                          \
  using name = rows::row::at<general, raw::type>;                                               \
  SAFE_NUMBERS_KERNEL(name, count, result, __VA_ARGS__, validity, masked, flags, marks, policy, \
                      mode, bounded, low, high)
#define SAFE_SYCL_GENERAL_KERNEL_1(row, type) \
  SAFE_SYCL_GENERAL_KERNEL(row##_##type, row, type, a, a_scalar)
#define SAFE_SYCL_GENERAL_KERNEL_2(row, type) \
  SAFE_SYCL_GENERAL_KERNEL(row##_##type, row, type, a, b, a_scalar, b_scalar)
#define SAFE_SYCL_GENERAL_KERNEL_3(row, type) \
  SAFE_SYCL_GENERAL_KERNEL(row##_##type, row, type, a, b, c, a_scalar, b_scalar, c_scalar)
