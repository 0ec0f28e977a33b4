// For a long chain of arithmetic in a kernel: one check at the end instead of one at each step.
//
//   y[i] = gather_failures([](auto x, auto k) {
//     for (int step = 0; step < 100; ++step) x = x * k + f32{1.0F};
//     return x;
//   }, x[i], k);
//
// The chain first runs on gathered<T>, which only remembers that something went wrong. If it did,
// the chain runs again on the safe types themselves, so the error has the kind, message and line of
// the first failure. The chain must therefore have no side effects.
#pragma once

#include <safe_numbers/detail/check.hpp>
#include <safe_numbers/detail/quiet.hpp>

namespace safe_numbers {

// It has + - * / % and nothing else. A comparison or conversion could let a failed value steer the
// result without leaving a mark on it.
template <detail::reports_failures T>
class gathered {
 public:
  constexpr gathered(T value) : value_(detail::raw_of(value)) {}

#define SAFE_NUMBERS_DETAIL_GATHERED(symbol, rule)                                        \
  SAFE_NUMBERS_INLINE friend constexpr gathered operator symbol(gathered a, gathered b) { \
    return a.template then<detail::rules::rule>(b);                                       \
  }                                                                                       \
  SAFE_NUMBERS_INLINE constexpr gathered& operator symbol## = (gathered other) {          \
    return *this = then<detail::rules::rule>(other);                                      \
  }
  SAFE_NUMBERS_DETAIL_GATHERED(+, add)
  SAFE_NUMBERS_DETAIL_GATHERED(-, sub)
  SAFE_NUMBERS_DETAIL_GATHERED(*, mul)
  SAFE_NUMBERS_DETAIL_GATHERED(/, div)
  SAFE_NUMBERS_DETAIL_GATHERED(%, mod)
#undef SAFE_NUMBERS_DETAIL_GATHERED

  template <class Chain, detail::reports_failures... Operands>
  friend constexpr auto gather_failures(Chain chain, Operands... operands);

 private:
  // A float that is not finite makes every later result so too, unless it is a divisor. It is its
  // own mark, and the other steps cost nothing.
  static constexpr bool marks_itself = detail::plain_float<T>;

  template <class Rule>
  SAFE_NUMBERS_INLINE constexpr gathered then(gathered other) const {
    const auto result = detail::apply_quietly<Rule, T>(value_, other.value_);
    gathered next = *this;
    next.value_ = result.value;
    next.failed_ = detail::either(failed_, other.failed_);
    if constexpr (!marks_itself) {
      next.failed_ = detail::either(next.failed_, result.failed);
    } else if constexpr (Rule::divides) {
      next.failed_ = other.failed() || failed_;
    }
    return next;
  }

  [[nodiscard]] SAFE_NUMBERS_INLINE constexpr bool failed() const {
    if constexpr (marks_itself) return detail::either(failed_, !detail::is_finite(value_));
    return failed_;
  }

  detail::basis_t<T> value_;
  bool failed_ = false;
};

// Returns chain(operands...), a single safe number. A step that the result does not depend on may
// go unjudged.
template <class Chain, detail::reports_failures... Operands>
[[gnu::always_inline]] constexpr auto gather_failures(Chain chain, Operands... operands) {
#if defined(SAFE_NUMBERS_DETAIL_ON_DEVICE) && defined(SAFE_NUMBERS_DETAIL_HAS_ERROR_RECORD)
  if (!std::is_constant_evaluated()) {
    using result = decltype(chain(operands...));
    const gathered<result> quick = chain(gathered<Operands>(operands)...);
    if (detail::may_report(quick.failed(), detail::item_position())) chain(operands...);
    return detail::from_raw<result>(quick.value_);
  }
#endif
  return chain(operands...);
}

}  // namespace safe_numbers
