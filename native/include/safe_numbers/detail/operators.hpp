// The operators of every safe type. As hidden friends they accept that one type and nothing else.
#pragma once

#include <compare>
#include <safe_numbers/detail/evaluate.hpp>
#include <safe_numbers/detail/rules/arithmetic.hpp>
#include <safe_numbers/detail/rules/bitwise.hpp>
#include <safe_numbers/detail/rules/unary.hpp>

// A namespace of its own, or argument-dependent lookup would offer all of `detail` to user code.
namespace safe_numbers::detail::base {

#define SAFE_NUMBERS_DETAIL_OPERATOR(symbol, rule, binary, compound)                       \
  SAFE_NUMBERS_INLINE friend constexpr Self operator symbol(                               \
      Self a, located<Self> b) noexcept(nothrow_rule<rules::rule, Self, Basis>)            \
    requires(binary)                                                                       \
  {                                                                                        \
    return evaluate<rules::rule>(b.where, a, b.value);                                     \
  }                                                                                        \
  SAFE_NUMBERS_INLINE friend constexpr Self& operator symbol## =                           \
      (Self & a, located<Self> b) noexcept(nothrow_rule<rules::rule, Self, Basis>)         \
    requires(compound)                                                                     \
  {                                                                                        \
    return a = evaluate<rules::rule>(b.where, a, b.value);                                 \
  }                                                                                        \
  SAFE_NUMBERS_INLINE friend constexpr Self& operator symbol## =                           \
      (modified<Self> a, located<Self> b) noexcept(nothrow_rule<rules::rule, Self, Basis>) \
    requires(compound)                                                                     \
  {                                                                                        \
    return a.value = evaluate<rules::rule>(b.where, a.value, b.value);                     \
  }

#define SAFE_NUMBERS_DETAIL_STEP(symbol, rule)                                           \
  SAFE_NUMBERS_INLINE friend constexpr Self& operator symbol(modified<Self> x) noexcept( \
      nothrow_rule<rules::rule, Self>)                                                   \
    requires(raw_integer<Basis>)                                                         \
  {                                                                                      \
    return x.value = evaluate<rules::rule>(x.where, x.value);                            \
  }                                                                                      \
  SAFE_NUMBERS_INLINE friend constexpr Self operator symbol(                             \
      modified<Self> x, int) noexcept(nothrow_rule<rules::rule, Self>)                   \
    requires(raw_integer<Basis>)                                                         \
  {                                                                                      \
    const Self before = x.value;                                                         \
    x.value = evaluate<rules::rule>(x.where, before);                                    \
    return before;                                                                       \
  }

#define SAFE_NUMBERS_DETAIL_COMPARISON(symbol)                                         \
  SAFE_NUMBERS_INLINE friend constexpr bool operator symbol(Self a, Self b) noexcept { \
    return both(rank(raw_of(a)) symbol rank(raw_of(b)),                                \
                !either(is_nan(raw_of(a)), is_nan(raw_of(b))));                        \
  }

template <class Self, raw_number Basis>
class operators {
  static constexpr bool plain_whole = plain_number<Self> && raw_integer<Basis>;
  static constexpr bool has_bits = plain_number<Self> && raw_unsigned<Basis>;
  static constexpr bool assigns = bounded_number<Self> || raw_integer<Basis>;
  using ordering =
      std::conditional_t<raw_float<Basis>, std::partial_ordering, std::strong_ordering>;

  SAFE_NUMBERS_DETAIL_OPERATOR(+, add, raw_number<Basis>, assigns)
  SAFE_NUMBERS_DETAIL_OPERATOR(-, sub, raw_number<Basis>, assigns)
  SAFE_NUMBERS_DETAIL_OPERATOR(*, mul, raw_number<Basis>, assigns)
  SAFE_NUMBERS_DETAIL_OPERATOR(/, div, raw_number<Basis>, assigns)
  SAFE_NUMBERS_DETAIL_OPERATOR(%, mod, raw_integer<Basis>, plain_whole)
  SAFE_NUMBERS_DETAIL_OPERATOR(<<, shl, has_bits, has_bits)
  SAFE_NUMBERS_DETAIL_OPERATOR(>>, shr, has_bits, has_bits)
  SAFE_NUMBERS_DETAIL_OPERATOR(&, bit_and, has_bits, has_bits)
  SAFE_NUMBERS_DETAIL_OPERATOR(|, bit_or, has_bits, has_bits)
  SAFE_NUMBERS_DETAIL_OPERATOR(^, bit_xor, has_bits, has_bits)
  SAFE_NUMBERS_DETAIL_STEP(++, increment)
  SAFE_NUMBERS_DETAIL_STEP(--, decrement)
  SAFE_NUMBERS_DETAIL_COMPARISON(==)
  SAFE_NUMBERS_DETAIL_COMPARISON(<)
  SAFE_NUMBERS_DETAIL_COMPARISON(<=)
  SAFE_NUMBERS_DETAIL_COMPARISON(>)
  SAFE_NUMBERS_DETAIL_COMPARISON(>=)

  SAFE_NUMBERS_INLINE friend constexpr ordering operator<=>(Self a, Self b) noexcept {
    if constexpr (raw_float<Basis>) {
      if (either(is_nan(raw_of(a)), is_nan(raw_of(b)))) return ordering::unordered;
    }
    return a < b ? ordering::less : a > b ? ordering::greater : ordering::equivalent;
  }

  SAFE_NUMBERS_INLINE friend constexpr Self operator+(Self x) noexcept
    requires(plain_whole || raw_signed<Basis>)
  {
    return x;
  }

  SAFE_NUMBERS_INLINE friend constexpr Self operator-(located<Self> x) noexcept(
      nothrow_rule<rules::neg, Self>)
    requires(raw_signed<Basis>)
  {
    return evaluate<rules::neg>(x.where, x.value);
  }

  SAFE_NUMBERS_INLINE friend constexpr Self operator~(Self x) noexcept
    requires(has_bits)
  {
    return from_raw<Self>(inspect<rules::bit_not>(x));
  }
};

#undef SAFE_NUMBERS_DETAIL_COMPARISON
#undef SAFE_NUMBERS_DETAIL_STEP
#undef SAFE_NUMBERS_DETAIL_OPERATOR

}  // namespace safe_numbers::detail::base
