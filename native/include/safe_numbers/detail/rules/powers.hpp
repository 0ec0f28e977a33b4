// Powers, roots and logarithms of unsigned integers. No loop here runs more than W times.
#pragma once

#include <cstdint>
#include <safe_numbers/detail/rules/arithmetic.hpp>
#include <safe_numbers/detail/rules/bits.hpp>

namespace safe_numbers::detail::rules {

// The exponent of the largest power of ten in T: W log10(2), rounded down.
template <raw_unsigned T>
inline constexpr int top_decade = bits_of<T> * 30103 / 100000;

struct isqrt {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T x) {
    using word = modular_t<T>;
    word rest = x;
    word root = 0;
    for (int place = bits_of<T> - 2; place >= 0; place -= 2) {
      const word bit = word{1} << place;
      const bool fits = rest >= root + bit;
      rest = fits ? rest - (root + bit) : rest;
      root = root >> 1 | (fits ? bit : word{0});
    }
    return {static_cast<T>(root)};
  }
};

struct ipow : overflows_only<mul::name> {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T base, T exponent) {
    outcome<T> power{T{1}};
    bool base_wrapped = false;
    for (; exponent != 0; exponent = static_cast<T>(exponent >> 1)) {
      const auto product = mul::apply(power.value, base);
      const bool used = (exponent & 1) != 0;
      power.value = used ? product.value : power.value;
      power.failed = either(power.failed, both(used, either(product.failed, base_wrapped)));
      const auto square = mul::apply(base, base);
      base = square.value;
      base_wrapped = either(base_wrapped, square.failed);
    }
    return power;
  }
};

template <fixed_text Name>
struct undefined_at_zero {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr bool undefined(T x) {
    return x == 0;
  }

  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr failure explain(T /*x*/) {
    return {error_kind::domain, text<Name, "(0) is undefined">()};
  }
};

struct ilog2 : undefined_at_zero<"ilog2"> {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<std::int32_t> apply(T x) {
    return {bit_width::apply(static_cast<T>(x | 1)).value - 1, x == 0};
  }
};

struct ilog10 : undefined_at_zero<"ilog10"> {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<std::int32_t> apply(T x) {
    std::int32_t passed = 0;
    T power = 1;
    for (int decade = 0; decade < top_decade<T>; ++decade) {
      power = static_cast<T>(power * 10);
      passed += x >= power ? 1 : 0;
    }
    return {passed, x == 0};
  }
};

struct ilog {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr bool undefined(T x, T base) {
    return either(x == 0, base < 2);
  }

  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<std::int32_t> apply(T x, T base) {
    const bool failed = undefined(x, base);
    const T divisor = failed ? T{2} : base;
    std::int32_t count = 0;
    for (T rest = failed ? T{0} : x; rest >= divisor; rest = static_cast<T>(rest / divisor)) {
      ++count;
    }
    return {count, failed};
  }

  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr failure explain(T x, T /*base*/) {
    return {error_kind::domain, x == 0 ? text<"ilog(0, base) is undefined">()
                                       : text<"ilog(n, base) requires base >= 2">()};
  }
};

struct is_power_10 {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<bool> apply(T x) {
    bool found = x == 1;
    T power = 1;
    for (int decade = 0; decade < top_decade<T>; ++decade) {
      power = static_cast<T>(power * 10);
      found = either(found, x == power);
    }
    return {found};
  }
};

template <class T>
struct trimmed {
  T trimmed_number;
  std::int32_t number_of_removed_zeros;
};

struct remove_trailing_zeros {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<trimmed<T>> apply(T x) {
    std::int32_t zeros = 0;
    for (; x != 0; ++zeros) {
      const auto tenth = static_cast<T>(x / 10);
      if (tenth * 10 != x) break;
      x = tenth;
    }
    return {{x, zeros}};
  }
};

struct trimmed_number {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T x) {
    return {remove_trailing_zeros::apply(x).value.trimmed_number};
  }
};

struct number_of_removed_zeros {
  template <raw_unsigned T>
  SAFE_NUMBERS_INLINE static constexpr outcome<std::int32_t> apply(T x) {
    return {remove_trailing_zeros::apply(x).value.number_of_removed_zeros};
  }
};

}  // namespace safe_numbers::detail::rules
