// std::numeric_limits: those of the stored type, except that nothing wraps and bounds apply.
#pragma once

#include <limits>
#include <safe_numbers/detail/float_bits.hpp>
#include <safe_numbers/detail/safe_type.hpp>

template <bool Signed>
struct std::numeric_limits<safe_numbers::detail::wide<std::uint64_t, Signed>>
    : std::numeric_limits<safe_numbers::detail::integer_t<64, Signed>> {
  using type = safe_numbers::detail::wide<std::uint64_t, Signed>;
  static constexpr int digits = Signed ? 127 : 128;
  static constexpr int digits10 = 38;
  static constexpr type min() noexcept { return safe_numbers::detail::min_of<type>; }
  static constexpr type lowest() noexcept { return min(); }
  static constexpr type max() noexcept { return safe_numbers::detail::max_of<type>; }
  static constexpr type epsilon() noexcept { return 0; }
  static constexpr type round_error() noexcept { return 0; }
  static constexpr type infinity() noexcept { return 0; }
  static constexpr type quiet_NaN() noexcept { return 0; }
  static constexpr type signaling_NaN() noexcept { return 0; }
  static constexpr type denorm_min() noexcept { return 0; }
};

namespace safe_numbers::detail {

template <class T, class Raw = std::numeric_limits<typename T::raw_type>>
struct safe_limits : Raw {
  static constexpr bool is_modulo = false;

  static constexpr T min() noexcept { return nearest(Raw::min()); }
  static constexpr T lowest() noexcept { return nearest(Raw::lowest()); }
  static constexpr T max() noexcept { return nearest(Raw::max()); }
  static constexpr T epsilon() noexcept { return nearest(Raw::epsilon()); }
  static constexpr T round_error() noexcept { return nearest(Raw::round_error()); }
  static constexpr T infinity() noexcept { return nearest(Raw::infinity()); }
  static constexpr T quiet_NaN() noexcept { return nearest(Raw::quiet_NaN()); }
  static constexpr T signaling_NaN() noexcept { return nearest(Raw::signaling_NaN()); }
  static constexpr T denorm_min() noexcept { return nearest(Raw::denorm_min()); }

 private:
  // Not even a limit may be a bounded value outside its bounds.
  static constexpr T nearest(typename T::raw_type x) {
    if constexpr (bounded_number<T>) {
      if (rank(x) < rank(T::lower_bound)) return from_raw<T>(T::lower_bound);
      if (rank(x) > rank(T::upper_bound)) return from_raw<T>(T::upper_bound);
    }
    return from_raw<T>(x);
  }
};

}  // namespace safe_numbers::detail

template <class Basis, class Policy>
struct std::numeric_limits<safe_numbers::basic_number<Basis, Policy>>
    : safe_numbers::detail::safe_limits<safe_numbers::basic_number<Basis, Policy>> {};

template <safe_numbers::detail::family Family, auto Lo, auto Hi>
struct std::numeric_limits<safe_numbers::basic_bounded<Family, Lo, Hi>>
    : safe_numbers::detail::safe_limits<safe_numbers::basic_bounded<Family, Lo, Hi>> {
  static constexpr bool is_iec559 = false;
  static constexpr bool has_infinity = false;
  static constexpr bool has_quiet_NaN = false;
  static constexpr bool has_signaling_NaN = false;

  static constexpr auto min() noexcept { return numeric_limits::lowest(); }
};
