// The class behind bounded_uint, bounded_int and bounded_float.
#pragma once

#include <concepts>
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

}  // namespace detail

template <detail::family Family, auto Lo, auto Hi>
class basic_bounded : public detail::base::operators<basic_bounded<Family, Lo, Hi>,
                                                     detail::storage_t<Family, Lo, Hi>> {
 public:
  using basis_type = detail::storage_t<Family, Lo, Hi>;
  static constexpr basis_type lower_bound = static_cast<basis_type>(Lo);
  static constexpr basis_type upper_bound = static_cast<basis_type>(Hi);

  static_assert(!detail::is_nan(lower_bound) && !detail::is_nan(upper_bound),
                "a bound cannot be NaN");
  static_assert(detail::rank(lower_bound) < detail::rank(upper_bound),
                "the lower bound must be below the upper bound");

  // From a safe or built-in number of the same family; an integer also from any other built-in.
  template <class From>
    requires(detail::same_family<From, basis_type> ||
             (detail::raw_number<From> && detail::raw_integer<basis_type>))
  SAFE_NUMBERS_INLINE constexpr explicit basic_bounded(From value, location where = {})
      : value_(detail::apply_checked<detail::rules::convert_into_bounds>(
            where, lower_bound, upper_bound, detail::raw_of(value))) {}

  SAFE_NUMBERS_INLINE constexpr basic_bounded(detail::unchecked /*tag*/, basis_type value)
      : value_(value) {}

  template <detail::raw_number To>
    requires detail::same_family<To, basis_type>
  SAFE_NUMBERS_INLINE constexpr explicit operator To() const {
    return numeric_cast<To>(*this);
  }

 private:
  basis_type value_;
};

}  // namespace safe_numbers
