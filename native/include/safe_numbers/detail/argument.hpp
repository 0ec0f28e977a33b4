// Arguments that stand in for a number: a class derived from a safe type, __int128, and whatever
// converts to a built-in. A function takes them through a second overload that converts and calls
// again, so the first keeps the exact signature that `popcount<u8>` or a function pointer needs.
#pragma once

#include <safe_numbers/detail/built_in.hpp>
#include <safe_numbers/detail/safe_type.hpp>

namespace safe_numbers::detail {

template <class Basis, class Policy>
basic_number<Basis, Policy> safe_base(const basic_number<Basis, Policy>*);
template <family Family, auto Lo, auto Hi>
basic_bounded<Family, Lo, Hi> safe_base(const basic_bounded<Family, Lo, Hi>*);

template <class T>
concept derived_number = !safe_number<T> && requires(const T* x) { detail::safe_base(x); };

template <class T>
struct argument {
  using type = T;
};
template <derived_number T>
struct argument<T> {
  using type = decltype(detail::safe_base(std::declval<const T*>()));
};
template <converts_to_built_in T>
  requires(!derived_number<T>)
struct argument<T> {
  using type = built_in_t<T>;
};
template <native_128 T>
struct argument<T> {
  using type = integer_t<128, (T(-1) < T(0))>;
};

template <class T>
using argument_t = typename argument<T>::type;

template <class... Types>
concept stand_in = (!std::same_as<argument_t<Types>, Types> || ...);

template <class T>
SAFE_NUMBERS_INLINE constexpr argument_t<T> as_argument(const T& x) noexcept(
    std::is_nothrow_convertible_v<const T&, argument_t<T>>) {
  return x;
}

}  // namespace safe_numbers::detail

// The rest of a function that is nothing but another call, and exists only where that one does.
#define SAFE_NUMBERS_DETAIL_FORWARDS_TO(...)                                     \
  noexcept(noexcept(__VA_ARGS__))->decltype(__VA_ARGS__) { return __VA_ARGS__; } \
  static_assert(true, "takes the semicolon")

// The second overload of `name`. `Types` is the concept of its first operand, and `Tail` is
// LOCATED if it takes the caller's location, or else BARE.
#define SAFE_NUMBERS_DETAIL_PARAMETER_LOCATED , location where = {}
#define SAFE_NUMBERS_DETAIL_ARGUMENT_LOCATED , where
#define SAFE_NUMBERS_DETAIL_PARAMETER_BARE
#define SAFE_NUMBERS_DETAIL_ARGUMENT_BARE

#define SAFE_NUMBERS_DETAIL_STAND_INS_1(Types, name, Tail) \
  template <detail::stand_in A>                            \
    requires detail::Types<detail::argument_t<A>>          \
  [[nodiscard]] SAFE_NUMBERS_INLINE constexpr auto(name)(  \
      const A& a SAFE_NUMBERS_DETAIL_PARAMETER_##Tail)     \
      SAFE_NUMBERS_DETAIL_FORWARDS_TO(                     \
          (safe_numbers::name)(detail::as_argument(a) SAFE_NUMBERS_DETAIL_ARGUMENT_##Tail));

#define SAFE_NUMBERS_DETAIL_STAND_INS_2(Types, name, Tail)         \
  template <class A, detail::stand_in<A> B>                        \
    requires detail::Types<detail::argument_t<A>>                  \
  [[nodiscard]] SAFE_NUMBERS_INLINE constexpr auto(name)(          \
      const A& a, const B& b SAFE_NUMBERS_DETAIL_PARAMETER_##Tail) \
      SAFE_NUMBERS_DETAIL_FORWARDS_TO(                             \
          (safe_numbers::name)(detail::as_argument(a),             \
                               detail::as_argument(b) SAFE_NUMBERS_DETAIL_ARGUMENT_##Tail));
