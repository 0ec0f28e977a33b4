// The class behind bounded_uint, bounded_int and bounded_float.
#pragma once

#include <concepts>
#include <safe_numbers/detail/basic_number.hpp>
#include <safe_numbers/detail/operators.hpp>
#include <safe_numbers/limits.hpp>
#include <safe_numbers/numeric_cast.hpp>

namespace safe_numbers {
namespace detail {

template <class T, auto... Bounds>
inline constexpr bool holds = (!rules::convert<T>::apply(Bounds).failed && ...);

template <family Family, auto Lo, auto Hi, int Bits = 8>
constexpr auto narrowest_storage() {
  using lo_type = std::remove_const_t<decltype(Lo)>;
  using hi_type = std::remove_const_t<decltype(Hi)>;
  if constexpr (Family == family::floating) {
    static_assert(raw_float<lo_type> && std::same_as<lo_type, hi_type>,
                  "the bounds of a bounded_float must be both float or both double");
    return lo_type{};
  } else if constexpr (!raw_integer<lo_type> || !raw_integer<hi_type>) {
    static_assert(Bits == 0, "the bounds of a bounded integer must be integers, and not bool");
    return int{};
  } else {
    using candidate = integer_t<Bits, Family == family::signed_integer>;
    if constexpr (Bits < 128 && !holds<candidate, Lo, Hi>) {
      return narrowest_storage<Family, Lo, Hi, 2 * Bits>();
    } else {
      static_assert(holds<candidate, Lo, Hi>, "no integer of this signedness holds both bounds");
      return candidate{};
    }
  }
}

template <family Family, auto Lo, auto Hi>
using storage_t = decltype(narrowest_storage<Family, Lo, Hi>());

// A safe or built-in number of the same family; for an integer, any other built-in too.
template <class From, class Raw>
concept builds_bounded = same_family<From, Raw> || (raw_number<From> && raw_integer<Raw>);

}  // namespace detail

template <detail::family Family, auto Lo, auto Hi>
class basic_bounded : public detail::base::operators<basic_bounded<Family, Lo, Hi>,
                                                     detail::storage_t<Family, Lo, Hi>> {
 public:
  using raw_type = detail::storage_t<Family, Lo, Hi>;
  using basis_type = basic_number<raw_type>;
  static constexpr raw_type lower_bound = static_cast<raw_type>(Lo);
  static constexpr raw_type upper_bound = static_cast<raw_type>(Hi);

  static_assert(!detail::is_nan(lower_bound) && !detail::is_nan(upper_bound),
                "a bound cannot be NaN");
  static_assert(detail::rank(lower_bound) < detail::rank(upper_bound),
                "the lower bound must be below the upper bound");

  template <detail::builds_bounded<raw_type> From>
  SAFE_NUMBERS_INLINE constexpr explicit basic_bounded(From value, location where = {}) noexcept(
      detail::always_fits<basic_bounded, From>)
      : value_(detail::apply_checked<detail::rules::convert_into_bounds>(
            where, lower_bound, upper_bound, detail::raw_of(value))) {}

  template <detail::stand_in From>
    requires detail::builds_bounded<detail::argument_t<From>, raw_type>
  SAFE_NUMBERS_INLINE constexpr explicit basic_bounded(
      const From& value, location where = {}) noexcept(noexcept(numeric_cast<basic_bounded>(value)))
      : basic_bounded(detail::as_argument(value), where) {}

  SAFE_NUMBERS_INLINE constexpr basic_bounded(detail::unchecked /*tag*/, raw_type value) noexcept
      : value_(value) {}

  [[nodiscard]] SAFE_NUMBERS_INLINE constexpr basis_type to_basis() const noexcept {
    return basis_type{value_};
  }

  template <detail::raw_number To>
    requires detail::same_family<To, raw_type>
  SAFE_NUMBERS_INLINE constexpr explicit operator To() const
      noexcept(detail::always_fits<To, basic_bounded>) {
    return numeric_cast<To>(*this);
  }

  template <detail::native_128 To>
    requires detail::same_family<detail::argument_t<To>, raw_type>
  SAFE_NUMBERS_INLINE constexpr explicit operator To() const noexcept {
    return static_cast<To>(detail::argument_t<To>{value_});
  }

 private:
  raw_type value_;
};

}  // namespace safe_numbers
