// Checked, relaxed atomic updates of a 32 or 64-bit safe number in global or local memory. Each
// returns the value from before. An update that would fail is reported and not made; which
// work-item meets the failure depends on the order in which they run.
#pragma once

#include <bit>
#include <safe_numbers/detail/evaluate.hpp>
#include <safe_numbers/detail/quiet.hpp>
#include <safe_numbers/detail/safe_type.hpp>

namespace safe_numbers {
namespace detail {

template <class T>
concept atomic_number = safe_number<T> && (sizeof(T) == 4 || sizeof(T) == 8);

// `next(current)` gives the new value. Bits are compared, so a NaN cannot stall the loop.
template <atomic_number T, class Next>
SAFE_NUMBERS_INLINE T atomic_update(T& target, Next next) {
  using bits = unsigned_t<T>;
  const sycl::atomic_ref<bits, sycl::memory_order::relaxed, sycl::memory_scope::device> cell(
      reinterpret_cast<bits&>(target));
  bits seen = cell.load();
  while (!cell.compare_exchange_strong(seen, std::bit_cast<bits>(next(std::bit_cast<T>(seen))))) {
  }
  return std::bit_cast<T>(seen);
}

template <class Rule, atomic_number T>
SAFE_NUMBERS_INLINE T atomic_apply(T& target, T operand, location where) {
  const T before = atomic_update(target, [=](T current) {
    const auto result = apply_quietly<Rule, T>(raw_of(current), raw_of(operand));
    return result.failed ? current : from_raw<T>(result.value);
  });
  // Only the attempt that took effect is judged.
  evaluate<Rule>(where, before, operand);
  return before;
}

template <atomic_number T>
SAFE_NUMBERS_INLINE void require_ordered(T operand, location where) {
  check(is_nan(raw_of(operand)), where, [] { return unordered<basis_t<T>>(); });
}

}  // namespace detail

template <detail::atomic_number T>
  requires detail::reports_failures<T>
SAFE_NUMBERS_INLINE T atomic_add(T& target, T operand, location where = {}) {
  return detail::atomic_apply<detail::rules::add>(target, operand, where);
}

template <detail::atomic_number T>
  requires detail::reports_failures<T>
SAFE_NUMBERS_INLINE T atomic_sub(T& target, T operand, location where = {}) {
  return detail::atomic_apply<detail::rules::sub>(target, operand, where);
}

template <detail::atomic_number T>
SAFE_NUMBERS_INLINE T atomic_min(T& target, T operand, location where = {}) {
  detail::require_ordered(operand, where);
  return detail::atomic_update(target, [=](T now) { return operand < now ? operand : now; });
}

template <detail::atomic_number T>
SAFE_NUMBERS_INLINE T atomic_max(T& target, T operand, location where = {}) {
  detail::require_ordered(operand, where);
  return detail::atomic_update(target, [=](T now) { return operand > now ? operand : now; });
}

}  // namespace safe_numbers
