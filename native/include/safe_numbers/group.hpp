// Shuffles and sums across the work-items of a group, for every safe type. All of the group's
// work-items must make the same call.
//
// The shuffles name lanes, and SYCL does not promise which work-item is which lane. A kernel that
// relies on that says SAFE_NUMBERS_KERNEL_NEEDS(name, warp_shuffle).
#pragma once

#include <bit>
#include <cstdint>
#include <safe_numbers/detail/check.hpp>
#include <safe_numbers/detail/exact_sum.hpp>
#include <safe_numbers/detail/rules/bounded.hpp>
#include <safe_numbers/detail/rules/convert.hpp>
#include <safe_numbers/detail/safe_type.hpp>

namespace safe_numbers {

// The value that `lane` holds. A lane that the sub-group lacks gives the caller's own value.
template <detail::safe_number T>
SAFE_NUMBERS_INLINE T shuffle(sycl::sub_group group, T value, std::uint32_t lane) {
  using bits = detail::unsigned_t<T>;
  const std::uint32_t source =
      lane < group.get_local_linear_range() ? lane : group.get_local_linear_id();
  const auto fetch = [&](auto word) { return sycl::select_from_group(group, word, source); };
  const auto own = std::bit_cast<bits>(value);
  if constexpr (detail::is_wide<bits>) {
    return std::bit_cast<T>(bits{fetch(own.high), fetch(own.low)});
  } else {
    return std::bit_cast<T>(static_cast<bits>(fetch(detail::modular_t<bits>{own})));
  }
}

template <detail::safe_number T>
SAFE_NUMBERS_INLINE T shuffle_xor(sycl::sub_group group, T value, std::uint32_t mask) {
  return shuffle(group, value, group.get_local_linear_id() ^ mask);
}

// From `distance` lanes below the caller.
template <detail::safe_number T>
SAFE_NUMBERS_INLINE T shuffle_up(sycl::sub_group group, T value, std::uint16_t distance) {
  return shuffle(group, value, group.get_local_linear_id() - distance);
}

// From `distance` lanes above the caller.
template <detail::safe_number T>
SAFE_NUMBERS_INLINE T shuffle_down(sycl::sub_group group, T value, std::uint16_t distance) {
  return shuffle(group, value, group.get_local_linear_id() + distance);
}

namespace detail {

template <class Group, raw_integer T>
SAFE_NUMBERS_INLINE T sum_over(Group group, T value, location where) {
  using whole = integer_t<std::max(64, 2 * bits_of<T>), true>;
  exact_sum<T> own;
  own.add(value);
  whole total = 0;
  for (int k = 0; k < own.digits; ++k) {
    const whole column = sycl::reduce_over_group(group, own.words[k], sycl::plus<>());
    total = total + (column << (32 * k));
  }
  const auto sum = rules::convert<T>::apply(total);
  check(sum.failed, where, [=] { return out_of_range<T, "sum">(is_negative(total)); });
  return sum.value;
}

template <class Group, raw_float T>
SAFE_NUMBERS_INLINE T sum_over(Group group, T value, location where) {
  return apply_checked<rules::add>(where, sycl::reduce_over_group(group, value, sycl::plus<>()),
                                   T{-0.0F});
}

}  // namespace detail

// The sum over a work-group or a sub-group, for each of its work-items. An integer sum is exact:
// only the total has to fit.
template <class Group, detail::safe_number T>
  requires sycl::is_group_v<Group>
SAFE_NUMBERS_INLINE T group_sum(Group group, T value, location where = {}) {
  auto sum = detail::sum_over(group, detail::raw_of(value), where);
  if constexpr (detail::bounded_number<T>) {
    sum = detail::apply_checked<detail::rules::within_bounds>(where, T::lower_bound, T::upper_bound,
                                                              sum);
  }
  return detail::from_raw<T>(sum);
}

template <detail::safe_number T>
SAFE_NUMBERS_INLINE T sub_group_sum(sycl::sub_group group, T value, location where = {}) {
  return group_sum(group, value, where);
}

}  // namespace safe_numbers
