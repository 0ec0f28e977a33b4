// Most public functions are one rule under its own name. `Types` is the concept of the operands.
#pragma once

#include <safe_numbers/detail/argument.hpp>
#include <safe_numbers/detail/evaluate.hpp>

// T name(T) and T name(T, T), which fail as the type's policy says.
#define SAFE_NUMBERS_DETAIL_FUNCTION_1(Types, name)                                      \
  template <detail::Types T>                                                             \
  [[nodiscard]] SAFE_NUMBERS_INLINE constexpr T(name)(                                   \
      T x, location where = {}) noexcept(detail::nothrow_rule<detail::rules::name, T>) { \
    return detail::evaluate<detail::rules::name>(where, x);                              \
  }                                                                                      \
  SAFE_NUMBERS_DETAIL_STAND_INS_1(Types, name, LOCATED)
#define SAFE_NUMBERS_DETAIL_FUNCTION_2(Types, name)                                            \
  template <detail::Types T>                                                                   \
  [[nodiscard]] SAFE_NUMBERS_INLINE constexpr T(name)(T a, T b, location where = {}) noexcept( \
      detail::nothrow_rule<detail::rules::name, T, typename T::raw_type>) {                    \
    return detail::evaluate<detail::rules::name>(where, a, b);                                 \
  }                                                                                            \
  SAFE_NUMBERS_DETAIL_STAND_INS_2(Types, name, LOCATED)

// An int or a bool about the operands, which cannot fail.
#define SAFE_NUMBERS_DETAIL_QUERY_1(Types, name)                         \
  template <detail::Types T>                                             \
  [[nodiscard]] SAFE_NUMBERS_INLINE constexpr auto(name)(T x) noexcept { \
    return detail::inspect<detail::rules::name>(x);                      \
  }                                                                      \
  SAFE_NUMBERS_DETAIL_STAND_INS_1(Types, name, BARE)
#define SAFE_NUMBERS_DETAIL_QUERY_2(Types, name)                              \
  template <detail::Types T>                                                  \
  [[nodiscard]] SAFE_NUMBERS_INLINE constexpr auto(name)(T a, T b) noexcept { \
    return detail::inspect<detail::rules::name>(a, b);                        \
  }                                                                           \
  SAFE_NUMBERS_DETAIL_STAND_INS_2(Types, name, BARE)

// A result of another type, which the operand's policy has no say in.
#define SAFE_NUMBERS_DETAIL_MEASURE(Types, Result, name)                                 \
  template <detail::Types T>                                                             \
  [[nodiscard]] SAFE_NUMBERS_INLINE constexpr Result(name)(T x, location where = {}) {   \
    return Result{detail::apply_checked<detail::rules::name>(where, detail::raw_of(x))}; \
  }                                                                                      \
  SAFE_NUMBERS_DETAIL_STAND_INS_1(Types, name, LOCATED)
