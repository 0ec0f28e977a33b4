// + - * / % for every integer width, and + - * / for floats.
#pragma once

#include <safe_numbers/detail/float_bits.hpp>
#include <safe_numbers/detail/rules/rule.hpp>

// Each float operation is rounded and judged on its own, whatever the program's options allow.
#if defined(__SYCL_DEVICE_ONLY__)
#define SAFE_NUMBERS_DETAIL_EXACT_FLOATS \
  _Pragma("clang fp reassociate(off) reciprocal(off) contract(off)")
#elif defined(__clang__)
#define SAFE_NUMBERS_DETAIL_EXACT_FLOATS \
  _Pragma("float_control(precise, on)") _Pragma("clang fp contract(off)")
#else
#define SAFE_NUMBERS_DETAIL_EXACT_FLOATS
#endif

namespace safe_numbers::detail::rules {

// LLVM turns "widen, multiply, compare" into llvm.umul.with.overflow, which SPIR-V consumers
// mishandle. It cannot see through this identity.
template <class T>
SAFE_NUMBERS_INLINE constexpr T hidden_from_optimiser(T x) {
#if defined(SAFE_NUMBERS_DETAIL_ON_DEVICE) && defined(__SPIR__)
  if (!std::is_constant_evaluated()) return sycl::abs(x);
#endif
  return x;
}

// What the operators share. `Self` supplies `name`, the integer `apply`, `falls_below` (a failed
// integer result was under the minimum) and `ieee`, the float operation.
template <class Self>
struct arithmetic {
  static constexpr bool divides = false;

  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T b) {
    const T result = Self::ieee(a, b);
    return {result, !is_finite(result)};
  }

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr T saturate(T a, T b) {
    return Self::falls_below(a, b) ? T{min_of<T>} : T{max_of<T>};
  }

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr failure explain(T a, T b) {
    if constexpr (Self::divides) {
      constexpr auto type = name_of<T>;
      if (b != 0) return out_of_range<T, Self::name>(false);
      return {error_kind::divide_by_zero,
              is_signed<T> ? text<"Division by zero in ", type, " ", Self::name>()
                           : text<"Unsigned ", type, " ", Self::name, " by zero">()};
    } else {
      return out_of_range<T, Self::name>(Self::falls_below(a, b));
    }
  }

  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr failure explain(T a, T b) {
    constexpr auto place =
        join(fixed_text{" detected in "}, name_of<T>, fixed_text{" "}, Self::name);
    const T result = Self::ieee(a, b);
    const bool nan_operand = either(is_nan(a), is_nan(b));
    if (either(either(is_signalling(a), is_signalling(b)), both(is_nan(result), !nan_operand))) {
      return {error_kind::invalid_operation,
              text<"Invalid operation (IEEE 754-2008 section 7.2)", place>()};
    }
    if (nan_operand) return {error_kind::nan_operation, text<"Operation with NAN", place>()};
    if (Self::divides && both(is_zero(b), is_finite(a))) {
      return {error_kind::divide_by_zero, text<"Division by zero", place>()};
    }
    return out_of_range<T, Self::name>(is_negative(result));
  }
};

struct add : arithmetic<add> {
  static constexpr fixed_text name = "addition";
  using arithmetic::apply;

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T b) {
    const auto sum = static_cast<T>(static_cast<modular_t<T>>(a) + static_cast<modular_t<T>>(b));
    if constexpr (raw_unsigned<T> && !is_wide<T>) {
      // Choosing the maximum on a carry would become llvm.uadd.sat, which icpx translates to SPIR-V
      // that also gives the maximum for a + 0. A carry that is known at compile time stays visible.
      const bool carry = sum < a;
      return {sum, __builtin_constant_p(carry) ? carry : hidden_from_optimiser(sum) < a};
    } else {
      return {sum, is_signed<T> ? is_negative(static_cast<T>((a ^ sum) & (b ^ sum))) : sum < a};
    }
  }

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr bool falls_below(T a, T /*b*/) {
    return is_negative(a);
  }

  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr T ieee(T a, T b) {
    SAFE_NUMBERS_DETAIL_EXACT_FLOATS
    return a + b;
  }
};

struct sub : arithmetic<sub> {
  static constexpr fixed_text name = "subtraction";
  using arithmetic::apply;

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T b) {
    const auto rest = static_cast<T>(static_cast<modular_t<T>>(a) - static_cast<modular_t<T>>(b));
#ifdef __NVPTX__
    // The borrow from the bits: comparing sixteen packed bytes one by one would outlast their
    // loads.
    if constexpr (std::same_as<T, std::uint8_t>)
      return {rest, (((~a & b) | (~(a ^ b) & rest)) & 0x80) != 0};
#endif
    return {rest, is_signed<T> ? is_negative(static_cast<T>((a ^ b) & (a ^ rest))) : a < b};
  }

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr bool falls_below(T a, T /*b*/) {
    return !is_signed<T> || is_negative(a);
  }

  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr T ieee(T a, T b) {
    SAFE_NUMBERS_DETAIL_EXACT_FLOATS
    return a - b;
  }
};

struct mul : arithmetic<mul> {
  static constexpr fixed_text name = "multiplication";
  using arithmetic::apply;

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T b) {
#ifdef SAFE_NUMBERS_DETAIL_HAS_INT128
    if constexpr (bits_of<T> == 64) {
      T value{};
      const bool failed = __builtin_mul_overflow(a, b, &value);
      return {value, failed};
    }
#endif
    if constexpr (bits_of<T> <= 32) {
      const auto product = multiply_whole(a, b);
      const auto value = static_cast<T>(product);
      if constexpr (is_signed<T>) {
        return {value, product != value};
      } else {
        return {value, hidden_from_optimiser(product) > max_of<T>};
      }
    } else if constexpr (is_signed<T> && !is_wide<T>) {
      const auto product = multiply_whole(a, b);
      const auto value = static_cast<T>(product.low);
      return {value, static_cast<T>(product.high) != value >> 63};
    } else if constexpr (is_signed<T>) {
      const bool negative = is_negative(a ^ b);
      const auto size = apply(magnitude(a), magnitude(b));
      const auto value = static_cast<T>(negative ? wrapping_negate(size.value) : size.value);
      return {value, either(size.failed, both(is_negative(value) != negative, value != 0))};
    } else {
      // Three half-width products give the wrapped result. Unless both upper halves are set, which
      // is an overflow anyway, one cross term is zero and their sum is exact.
      const T bottom = lower_half(a) * lower_half(b);
      const T middle =
          upper_half(a) * lower_half(b) + lower_half(a) * upper_half(b) + upper_half(bottom);
      return {middle << (bits_of<T> / 2) | lower_half(bottom),
              either(both(upper_half(a) != 0, upper_half(b) != 0), upper_half(middle) != 0)};
    }
  }

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr bool falls_below(T a, T b) {
    return is_negative(a) != is_negative(b);
  }

  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr T ieee(T a, T b) {
    SAFE_NUMBERS_DETAIL_EXACT_FLOATS
    return a * b;
  }
};

// Hardware traps on a zero divisor and on MIN / -1, so those divide by one instead.
template <class Self>
struct division : arithmetic<Self> {
  static constexpr bool divides = true;

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr bool undefined(T /*a*/, T b) {
    return b == 0;
  }

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> safe_divisor(T a, T b) {
    const bool failed =
        either(b == 0, is_signed<T> && both(a == T{min_of<T>}, b == static_cast<T>(-1)));
    return {failed ? T{1} : b, failed};
  }
};

struct div : division<div> {
  static constexpr fixed_text name = "division";
  using division::apply;

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T b) {
    const auto divisor = safe_divisor(a, b);
    return {static_cast<T>(a / divisor.value), divisor.failed};
  }

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr T saturate(T a, T b) {
    return b == 0 ? a : T{max_of<T>};
  }

  template <raw_float T>
  SAFE_NUMBERS_INLINE static constexpr T ieee(T a, T b) {
    SAFE_NUMBERS_DETAIL_EXACT_FLOATS
    return a / b;
  }
};

struct mod : division<mod> {
  static constexpr fixed_text name = "modulo";

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr outcome<T> apply(T a, T b) {
    const auto divisor = safe_divisor(a, b);
    const auto remainder = static_cast<T>(a % divisor.value);
    return {b == 0 ? a : remainder, divisor.failed};
  }

  template <raw_integer T>
  SAFE_NUMBERS_INLINE static constexpr T saturate(T a, T b) {
    return b == 0 ? a : T{0};
  }
};

}  // namespace safe_numbers::detail::rules
